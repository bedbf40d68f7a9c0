// What lies on the table, in one shape for a game of one's own and for someone else's board.

/** @import { Board, Card, RacerStatus, Results, Rules } from "../protocol.js" */
/** @import { Game } from "./game.js" */
import { CARDS, HIDDEN, PYRAMID_SIZE, SPOTS } from "./game.js";

/**
 * A card, with an id that it keeps from pile to pile so that it can be seen to move.
 * @typedef {{id: number, card: Card}} Piece
 *
 * @typedef {object} Table Null counts are hidden from the viewer.
 * @property {Rules} rules
 * @property {Piece[]} pyramid Each id is the card's place.
 * @property {Piece[]} waste
 * @property {Piece[] | null} foundation
 * @property {Piece | null} stockTop
 * @property {number | null} stock
 * @property {number | null} redealsLeft
 *
 * Whoever has a name to show: a player, a member, a racer or a standing.
 * @typedef {{name: string, tag?: string, bot?: boolean, ghost?: boolean,
 *   team?: number | null, out?: boolean}} Named
 *
 * A racer at one moment of a live race or a replay. `cleared` is their standing, the most that they
 * have had cleared, while `gone` and `table` show their cards as they lie now.
 * @typedef {Named & {seat: number, status: RacerStatus, connected: boolean, cleared: number,
 *   gone: number, table: Table | null, place?: number, place_in?: number | null, player?: string,
 *   ending?: Results["ending"]}} Entry
 */

/** @param {Card[]} deck @param {number} gone */
const pyramidOf = (deck, gone) =>
  SPOTS.flatMap((_, id) => ((gone >> id) & 1 ? [] : [{ id, card: deck[id] }]));

/** @param {Game} game @returns {Table} */
export function tableOfGame(game) {
  const piece = (/** @type {number} */ id) => ({ id, card: game.deck[id] });
  const stock = game.stockPlaces;
  return {
    rules: game.rules,
    pyramid: pyramidOf(game.deck, game.gone),
    waste: game.wastePlaces.map(piece),
    foundation: game.removed.map(piece),
    stockTop: game.rules.stock === "open" && stock.length ? piece(stock[0]) : null,
    stock: stock.length,
    redealsLeft: game.redealsLeft,
  };
}

/**
 * @param {Rules} rules
 * @param {Card[]} pyramid
 * @param {number} gone
 * @param {Board} board
 * @returns {Table}
 */
export function tableOfBoard(rules, pyramid, gone, board) {
  let spareId = PYRAMID_SIZE + CARDS.length;
  const piece = (/** @type {Card} */ card) => {
    if (card === HIDDEN) return { id: spareId++, card };
    const place = pyramid.indexOf(card);
    return { id: place < 0 ? PYRAMID_SIZE + CARDS.indexOf(card) : place, card };
  };
  return {
    rules,
    pyramid: pyramidOf(pyramid, gone),
    waste: board.waste.map(piece),
    foundation: board.foundation?.map(piece) ?? null,
    stockTop: board.stock_top ? piece(board.stock_top) : null,
    stock: board.stock,
    redealsLeft: board.redeals_left,
  };
}
