// The lines of play that a review offers to step through.

/** @import { Move, Review } from "../protocol.js" */
import { Game } from "./game.js";

/**
 * @typedef {object} Line
 * @property {"played" | "rescue" | "best"} name
 * @property {Move[]} moves
 * @property {Game[]} positions One more than there are moves.
 * @property {number} start The step to open at: where the game turned, if it did.
 */

/** @param {Review} review @returns {Line[]} */
export function linesOf({ deck, rules, moves, line, turning_point: turn, finish }) {
  const dealt = new Game(deck, rules, true);
  const fork = turn ? turn.number - 1 : finish ? moves.length : 0;
  const rescue = turn?.line ?? finish;
  /** @type {(name: Line["name"], moves: Move[], start: number) => Line} */
  const make = (name, all, start) => ({ name, moves: all, positions: dealt.positions(all), start });
  return [
    make("played", moves, fork),
    ...(rescue?.length ? [make("rescue", [...moves.slice(0, fork), ...rescue], fork)] : []),
    ...(line ? [make("best", line, 0)] : []),
  ];
}
