// What the projector's screens share: their frame, the teams' scores, and the server's table.

/** @import { Child } from "../page/dom.js" */
/** @import { RoomState } from "../state/room.js" */
import { session } from "../page/app.js";
import { h } from "../page/dom.js";
import { number, t } from "../page/words.js";
import { spellCode } from "../state/routes.js";
import { button } from "./controls.js";
import { frame } from "./frame.js";
import { shareable } from "./invite.js";
import { teamColour, teamName } from "./wording.js";

const SMALL = { class: "small" };

/** The rows of a room too large to be sent whole. */
export const tableRows =
  (results = false) =>
  async (/** @type {number} */ start, /** @type {number} */ count) =>
    (await session.ask({ type: "get_table", start, count, results })).rows;

/** @param {{team: number, figure: number}[]} teams @param {string} label */
export function teamStrip(teams, label) {
  const most = Math.max(1, ...teams.map(({ figure }) => figure));
  const chip = (/** @type {(typeof teams)[0]} */ { team, figure }) =>
    h("li", { key: team, style: { ...teamColour(team), "--share": figure / most } }, [
      h("span", null, teamName(team)),
      " ",
      h("b", null, number(figure)),
    ]);
  return teams.length > 0 && h("ol.team-strip", { "aria-label": label }, teams.map(chip));
}

/** How a latecomer gets in. @param {RoomState} room */
export function joinLine({ info: { code, locked, kind } }) {
  if (locked || kind !== "lobby") return null;
  const site = shareable("").replace(/^https?:\/\/|\/$/g, "");
  return h(
    "p.join-line",
    null,
    t("projector.join_at", { site }),
    " ",
    h("b", null, spellCode(code)),
  );
}

function fullScreenButton() {
  if (!document.fullscreenEnabled || document.fullscreenElement) return null;
  const enter = () => document.documentElement.requestFullscreen().catch(() => {});
  return button(t("projector.full_screen"), enter, SMALL);
}

/**
 * @param {RoomState} room
 * @param {{name: string, middle?: Child, foot?: Child[], buttons?: Child[]}} screen
 * @param {Child[]} children
 */
export function projected({ info }, { name, middle, foot, buttons }, children) {
  const title = [t("projector"), info.title].filter(Boolean).join(" · ");
  return frame({ name: `projected.${name}`, title, middle, fills: true }, [
    ...children,
    h("footer", null, h(".row", null, foot), h(".row", null, buttons, fullScreenButton())),
  ]);
}
