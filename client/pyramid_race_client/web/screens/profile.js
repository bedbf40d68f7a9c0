// The player's own figures and history, and the keeping of their identity.

/** @import { PastRace, Profile } from "../protocol.js" */
import { goalSize } from "../game/game.js";
import { attempt, followAddress, request, screenData, screenState, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { confirmFirst, notify } from "../page/notices.js";
import { saved } from "../page/saved.js";
import { clockTime, date, number, t } from "../page/words.js";
import {
  button,
  CODE_FIELD,
  entryForm,
  figures,
  link,
  nameOf,
  panel,
  pending,
} from "../parts/controls.js";
import { frame, rename } from "../parts/frame.js";
import { presetName } from "../parts/options.js";
import { cleanCode, spellCode } from "../state/routes.js";
import { newPlayerButton } from "./home.js";

/** @param {Profile} profile */
function totals({ races, wins, firsts, best_time_ms, ratings }) {
  const facts = [
    [t("column.races"), number(races)],
    [t("profile.wins"), number(wins)],
    [t("profile.firsts"), number(firsts)],
    [t("profile.best_time"), best_time_ms === null ? "–" : clockTime(best_time_ms, 2)],
    ...ratings.map(({ preset, rating, provisional }) => [
      `${t("column.rating")}: ${t(`preset.${preset}`)}`,
      `${rating}${provisional ? "?" : ""}`,
    ]),
  ];
  return [
    h(
      "dl.totals",
      null,
      facts.map(([name, figure]) => h("div", null, h("dt", null, name), h("dd", null, figure))),
    ),
    ratings.some(({ provisional }) => provisional) && h("p.note", null, t("profile.provisional")),
  ];
}

/** @param {PastRace} past */
function pastRace(past) {
  const kind = [past.daily ? t("daily") : presetName(past.rules), past.rated && t("profile.rated")]
    .filter(Boolean)
    .join(" · ");
  const title = [
    past.sealed ? kind : link(`races/${past.race}`, null, kind),
    h("p.note", null, date(past.finished_at)),
  ];
  return {
    cells: [
      `${past.place}/${past.racers}`,
      title,
      `${past.cleared}/${goalSize(past.rules)}`,
      clockTime(past.time_ms, 2),
    ],
  };
}

/** @param {Profile} profile */
function history(profile) {
  if (!profile.history.length) return h("p.note", null, t("profile.no_races"));
  const more = () =>
    attempt("more", async () => {
      const page = await session.ask({ type: "get_profile", before: profile.more });
      profile.history.push(...page.history);
      profile.more = page.more;
    });
  const headings = [t("column.place"), t("profile.race"), t("column.cleared"), t("column.time")];
  return [
    figures(t("profile.history"), headings, profile.history.map(pastRace)),
    profile.more && button(t("profile.more"), more),
  ];
}

function devices() {
  const made = screenState("link code", () => ({ code: "", until: 0 }));
  const leftMs = made.until - performance.now();
  if (leftMs > 0) redrawIn(1000);
  const makeCode = () =>
    attempt("link code", async () => {
      const { code, expires_ms } = await session.ask({ type: "get_link_code" });
      Object.assign(made, { code, until: performance.now() + expires_ms });
    });
  const adopt = async (/** @type {string} */ text) => {
    if (!(await attempt("adopt", () => session.adopt(cleanCode(text))))) return;
    saved.named = true;
    followAddress();
    notify(t("profile.adopted", { name: saved.name }));
  };
  return panel("", t("profile.devices"), [
    h("p.note", null, t("profile.devices.help")),
    leftMs > 0
      ? h(
          "div",
          { role: "status" },
          h("p.invite-code.copyable", null, spellCode(made.code)),
          h("p.note", { "aria-live": "off" }, t("profile.code_lasts", { time: clockTime(leftMs) })),
        )
      : h(".row", null, button(t("profile.get_code"), makeCode)),
    h(".stack.tight", null, [
      h("label.label", { for: "link-code" }, t("profile.have_code")),
      entryForm(
        { ...CODE_FIELD, id: "link-code", placeholder: "XXXX-XXXX-XXXX" },
        h("button.button", null, t("options.use")),
        adopt,
      ),
      h("p.note", null, t("profile.have_code.help")),
    ]),
  ]);
}

async function forget() {
  if (await request({ type: "forget" })) notify(t("profile.forgotten"));
}

export function profileScreen() {
  const state = screenData("profile", () => session.ask({ type: "get_profile" }));
  const { player, muted } = session;
  const saveName = async (/** @type {string} */ name) =>
    void ((await rename(name)) && notify(t("name.saved")));
  const unmuteAll = () =>
    request(...muted.map((id) => /** @type {const} */ ({ type: "mute", player: id, on: false })));
  return frame({ name: "page", title: t("profile") }, [
    h("h1", null, player ? [nameOf(player), h("small.tag", null, `#${player.tag}`)] : t("profile")),
    panel("", null, state.value ? totals(state.value) : pending(state)),
    state.value && panel("", t("profile.history"), history(state.value)),
    panel("", t("name.yours"), [
      entryForm(
        { "aria-label": t("name.yours"), value: saved.name },
        h("button.button", null, t("name.change")),
        saveName,
      ),
    ]),
    devices(),
    h(".row.apart", null, [
      newPlayerButton(),
      muted.length > 0 &&
        button(t("profile.unmute_all", { count: muted.length }), unmuteAll, { class: "small" }),
      button(t("profile.forget"), () => confirmFirst("profile.forget", forget), {
        class: "small danger",
      }),
    ]),
  ]);
}
