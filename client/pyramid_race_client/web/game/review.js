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

/** The number of the move that a review blames, from 1. @param {Review} review */
export const blamedMove = ({ mistake, turning_point }) => (mistake ?? turning_point)?.number;

/** @param {Review} review @returns {Line[]} */
export function linesOf(review) {
  const { deck, rules, moves, line, turning_point: turn, finish } = review;
  const dealt = new Game(deck, rules, true, true);
  const fork = turn ? turn.number - 1 : finish ? moves.length : 0;
  const rescue = turn?.line ?? finish;
  /** @type {(name: Line["name"], moves: Move[], start: number) => Line} */
  const make = (name, all, start) => ({ name, moves: all, positions: dealt.positions(all), start });
  return [
    make("played", moves, (blamedMove(review) ?? fork + 1) - 1),
    ...(rescue?.length ? [make("rescue", [...moves.slice(0, fork), ...rescue], fork)] : []),
    ...(line ? [make("best", line, 0)] : []),
  ];
}
