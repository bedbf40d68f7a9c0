// Who stands where: one order for live standings, replays and results. It mirrors the server's.

/** @import { Options, Standing } from "../protocol.js" */

/** A score holds this much for each card, and a bonus that is less. */
const CARD_SCORE = 1000;

/**
 * @param {Pick<Standing, "cleared" | "moves" | "stock_left" | "time_ms">} figures
 * @param {Pick<Options, "rank_by" | "time_limit">} race Its options, or its record.
 */
export function scoreOf({ cleared, moves, stock_left, time_ms }, { rank_by, time_limit }) {
  if (!cleared) return 0;
  const limitMs = Math.round(time_limit * 1000);
  const bonus = {
    time: Math.floor((999 * (limitMs - time_ms)) / limitMs),
    moves: 999 - moves,
    stock: 40 * stock_left,
  }[rank_by];
  return CARD_SCORE * cleared + Math.max(0, bonus);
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

/**
 * As many lines as there is room for, in their order: one's own, the leader's, those just ahead
 * and just behind, and then the rest from the top.
 * @template T
 * @param {T[]} lines
 * @param {number} yours An index, or -1.
 * @param {number} room
 */
export function around(lines, yours, room) {
  const near = yours < 0 ? [] : [yours, 0, yours - 1, yours + 1];
  const wanted = [...new Set([...near, ...lines.keys()])].filter((at) => at in lines);
  const kept = wanted.slice(0, room);
  return lines.filter((_, at) => kept.includes(at));
}

/**
 * Where a racer who is still in a knockout stands against its cut. Those who are out take up
 * no place, so an excerpt gives `place_in`, the place among those still in.
 * @template {{place: number, place_in?: number | null, out?: boolean}} T
 * @param {T} you
 * @param {T[]} lines
 * @param {number} advancing
 * @returns {"above" | "level" | "below"}
 */
export function sideOfCut(you, lines, advancing) {
  const stillIn = lines.filter(({ out }) => !out);
  const ahead = you.place_in
    ? you.place_in - 1
    : stillIn.filter(({ place }) => place < you.place).length;
  const level = stillIn.filter(({ place }) => place === you.place).length;
  if (ahead >= advancing) return "below";
  return ahead + level <= advancing ? "above" : "level";
}
