// Who stands where: one order for live standings, replays and results. It mirrors the server's.

/** @import { Options } from "../protocol.js" */
/** @import { Game } from "./game.js" */

/** A score holds this much for each card, and a bonus that is less. */
const CARD_SCORE = 1000;

/**
 * The score of a position that was reached at `timeMs`, delay credit taken off.
 * @param {Game} game
 * @param {number} timeMs
 * @param {Pick<Options, "rank_by" | "time_limit">} race Its options, or its record.
 */
export function scoreOf(game, timeMs, { rank_by, time_limit }) {
  if (!game.cleared) return 0;
  const limitMs = Math.round(time_limit * 1000);
  const bonus = {
    time: Math.floor((999 * (limitMs - timeMs)) / limitMs),
    moves: 999 - game.moves,
    stock: 40 * (game.stockPlaces.length + game.wastePlaces.length),
  }[rank_by];
  return CARD_SCORE * game.cleared + Math.max(0, bonus);
}

/** The most cards that a racer with this score has had cleared. @param {number} score */
export const clearedIn = (score) => Math.floor(score / CARD_SCORE);

/**
 * Copies of the lines in order of standing, each with its place: by score, then by time. Those
 * who are equal in both, or whose times are hidden, share a place. Where the server has given
 * every place, as in an excerpt or in results, its places stand.
 * @template {{seat: number, score: number, time_ms?: number | null, place?: number | null}} T
 * @param {T[]} lines
 * @returns {(T & {place: number})[]}
 */
export function ranked(lines) {
  const given = lines.every(({ place }) => place);
  const time = (/** @type {T} */ line) => line.time_ms ?? Number.MAX_SAFE_INTEGER;
  const compare = (/** @type {T} */ a, /** @type {T} */ b) =>
    given ? Number(a.place) - Number(b.place) : b.score - a.score || time(a) - time(b);
  const order = [...lines].sort((a, b) => compare(a, b) || a.seat - b.seat);
  let place = 0;
  return order.map((line, at) => {
    if (!at || compare(order[at - 1], line)) place = at + 1;
    return { ...line, place: given ? Number(line.place) : place };
  });
}
