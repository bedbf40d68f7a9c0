// How a racer is named, how their game ended and what the coach says, the same on every screen.

/** @import { Game } from "../game/game.js" */
/** @import { Named } from "../game/table.js" */
/** @import { Advice, Move, RacerStatus, Results } from "../protocol.js" */
import { h } from "../page/dom.js";
import { hasWords, moveName, t } from "../page/words.js";

/** @typedef {Results["ending"] | null | undefined} Ending Absent while it is not known. */

/** @param {Named} who */
export const nameText = (who) => who.name || t("role.anonymous");

/** @param {Named} who */
const roleOf = ({ ghost, bot }) => (ghost ? "ghost" : bot ? "bot" : null);

/** Their tag, if someone else would read the same without it. @param {Named} who @param {Named[]} others */
function tagOf(who, others) {
  const namesake = (/** @type {Named} */ other) =>
    other.name === who.name && other.tag !== who.tag && roleOf(other) === roleOf(who);
  return who.tag && others.some(namesake) ? `#${who.tag}` : null;
}

/** @param {number} team */
export const teamName = (team) => t(`team.${team}`);

/** The style that gives an element a team's colour. @param {number | null | undefined} team */
export const teamColour = (team) => ({ "--team": team ? `var(--line-${team - 1})` : null });

/** @param {number} team */
export const teamBadge = (team) =>
  h("small.badge.team", { style: teamColour(team) }, teamName(team));

/**
 * A name with its marks: a tag among namesakes, bot or ghost, team, and out of a knockout.
 * @param {Named} who
 * @param {Named[]} others
 */
export function nameOf(who, others = []) {
  const [tag, role] = [tagOf(who, others), roleOf(who)];
  return h("span.name", null, [
    h("bdi", { title: nameText(who) }, nameText(who)),
    tag && h("small.tag", null, tag),
    role && h("small.badge.role", null, t(`role.${role}`)),
    who.team ? teamBadge(who.team) : null,
    who.out && h("small.badge.out", null, t("knockout.out")),
  ]);
}

/** A name for a sentence or a label, such as `Ada #qh6g (Ghost)`. @param {Named} who @param {Named[]} others */
export function nameInWords(who, others = []) {
  const role = roleOf(who);
  const parts = [nameText(who), tagOf(who, others), role && `(${t(`role.${role}`)})`];
  return parts.filter(Boolean).join(" ");
}

/**
 * A word or two for anyone's game. The server calls every game `timeout` that the race's end cut
 * short, whatever ended the race.
 * @param {RacerStatus} status
 * @param {Ending} [ending]
 */
export function statusText(status, ending) {
  // Finishing at a dead end is sent as a resignation, and only that racer can tell them apart.
  if (status === "resigned") return t("status.stopped");
  const outOfTime = ending === "time_limit" || ending === "finish_window";
  if (status !== "timeout" || outOfTime) return t(`status.${status}`);
  return t(ending === "abandoned" ? "status.disconnected" : "status.unfinished");
}

/**
 * A sentence for the viewer's own game, once it is over.
 * @param {RacerStatus} status
 * @param {Ending} [ending]
 * @param {Pick<Game, "isDeadEnd">} [game]
 */
export function doneText(status, ending, game) {
  if (status === "resigned" && game?.isDeadEnd) return t("race.dead_end");
  if (status !== "timeout") return t(`done.${status}`);
  if (ending === "time_limit") return t("done.timeout");
  if (ending === "abandoned") return t("done.abandoned");
  return t(ending && ending !== "finished" ? `ending.${ending}` : "done.unfinished");
}

/** Explains a result that is lower than what the racer's own table showed. @param {Move[]} moves */
export const tooLateNote = (moves = []) =>
  moves.length > 0 &&
  h("p.caution", null, t("race.too_late", { moves: moves.map(moveName).join(", ") }));

/** The coach's reason in a sentence. Null advice means that no move can still win. @param {Advice | null} advice */
export function adviceText(advice) {
  if (!advice) return t("advice.none");
  const key = `advice.${advice.reason}`;
  if (!hasWords(key)) return moveName(advice.move);
  const [first, second, ...rest] = (advice.cards ?? []).map(moveName);
  return t(key, { first, second, rest: rest.join(", ") });
}

/** A name as a search compares it, so that "isik" finds "Işık" on any keyboard. @param {string} text */
export const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
