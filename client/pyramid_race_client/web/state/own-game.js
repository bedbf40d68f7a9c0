// A racer's own game: moves show at once, and are taken back if the server refuses them.

/** @import { Card, GameUpdate, Move, Moved, Options, Refused, Request } from "../protocol.js" */
import { Game, isRemoval, pair, value } from "../game/game.js";

/** What a tap comes to. @typedef {{move?: Move, refusal?: string}} Intent */

export class OwnGame {
  /** The first card of a pair in the making. @type {Card | null} */
  selected = null;
  /** Removals that were shown here, but had not reached the server when the game ended. @type {Move[]} */
  tooLate = [];
  /** The most that has been cleared, which neither an undo nor a restart lowers. */
  best = 0;
  /** Accepted moves, then those that await their answer. @type {Move[]} */
  #moves;
  #accepted;

  /**
   * @param {GameUpdate} update
   * @param {Options} options
   * @param {OwnGame | null} earlier Its unanswered moves are kept if they still follow on.
   */
  constructor(update, options, earlier = null) {
    this.race = update.race;
    this.seat = update.seat;
    this.status = update.status;
    this.cards = [...update.cards];
    this.options = options;
    this.#moves = [...update.moves];
    this.#accepted = update.moves.length;
    const follows =
      earlier?.race === this.race &&
      earlier.#accepted <= this.#accepted &&
      update.moves.every((move, index) => move === earlier.#moves[index]);
    if (follows && this.status === "racing") {
      this.#moves = [...earlier.#moves];
      this.selected = earlier.selected;
    } else if (follows) {
      const unanswered = earlier.#moves.slice(this.#accepted);
      this.tooLate = [...earlier.tooLate, ...unanswered.filter(isRemoval)];
    }
    this.game = this.#replay();
  }

  /** The requests for all moves that await their answer. @returns {Request[]} */
  get unanswered() {
    const requests = this.#moves.map((move, index) => ({ move, seq: index + 1 }));
    return requests
      .slice(this.#accepted)
      .map((rest) => ({ type: "move", race: this.race, ...rest }));
  }

  /** A tap on a card: picks it up, puts it down, or completes a move. @param {Card} card @returns {Intent} */
  tap(card) {
    const { game, selected } = this;
    if (!game.playableCards().includes(card)) return { refusal: game.refusal(card) ?? undefined };
    if (value(card) === 13) return { move: card };
    if (selected && !game.refusal(pair(selected, card))) return { move: pair(selected, card) };
    this.selected = selected === card ? null : card;
    return {};
  }

  /** A tap on the stock. It never buries a card that has not been seen yet. @returns {Intent} */
  tapStock() {
    if (this.game.awaitsCard) return {};
    return { move: this.game.stockPlaces.length ? "draw" : "redeal" };
  }

  /** Plays a legal move here, and returns the request that tells the server. @param {Move} move @returns {Request} */
  play(move) {
    this.game = this.game.play(move);
    this.best = Math.max(this.best, this.game.cleared);
    this.selected = null;
    return { type: "move", race: this.race, seq: this.#moves.push(move), move };
  }

  /** False if the answer does not fit this copy, which then needs a snapshot. @param {Moved} moved */
  accept({ seq, status, shown }) {
    if (seq <= this.#accepted) return true;
    if (seq !== this.#accepted + 1 || seq > this.#moves.length) return false;
    this.#accepted = seq;
    this.status = status;
    if (shown?.length) {
      this.cards.push(...shown);
      this.game = this.#replay();
    }
    return seq < this.#moves.length || status !== "racing" || !this.game.awaitsCard;
  }

  /** True if the refusal took the unanswered moves back. @param {Refused} refused */
  refuse({ seq, move, code }) {
    if (code === "out_of_order" || seq !== this.#accepted + 1) return false;
    if (move !== this.#moves[seq - 1]) return false;
    this.#moves.length = this.#accepted;
    this.selected = null;
    this.game = this.#replay();
    return true;
  }

  #replay() {
    const { options } = this;
    const games = new Game(this.cards, options, options.undo, options.retry).positions(this.#moves);
    this.best = Math.max(...games.map((game) => game.cleared));
    return games[this.#moves.length];
  }
}
