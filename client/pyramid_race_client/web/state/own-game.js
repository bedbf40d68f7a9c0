// A racer's own game: moves show at once, and are taken back if the server refuses them.

/** @import { Advice, Card, GameUpdate, Hint, Move, Moved, Options, Refused, Request } from "../protocol.js" */
import { Game, isRemoval, pair, value } from "../game/game.js";

/**
 * Why a tap played nothing: an error's code, and the cards that explain it.
 * @typedef {{code: string, cards: Card[], until: number}} Slip
 */

const SLIP_MS = 4000;
/** A run of quick draws stops at the end of the stock, and does not spend a redeal. */
const REDEAL_PAUSE_MS = 400;
/** After this long without a card from the server, more draws would only bury cards unseen. */
const STALLED_MS = 1000;

export class OwnGame {
  /** The first card of a pair in the making. @type {Card | null} */
  selected = null;
  /** Removals that were shown here, but had not reached the server when the game ended. @type {Move[]} */
  tooLate = [];
  /** The most that has been cleared, which neither an undo nor a restart lowers. */
  best = 0;
  /** The coach's answer for this very position. @type {Hint | null} */
  hint = null;
  /** The first unsafe removal that has not been taken back. @type {Advice | null} */
  warning = null;
  now = () => performance.now();
  /** @type {Slip | null} */
  #slip = null;
  #drawnAt = -Infinity;
  #waiting = { cards: 0, since: 0 };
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
      this.warning = earlier.warning;
    } else if (follows) {
      const unanswered = earlier.#moves.slice(this.#accepted);
      this.tooLate = [...earlier.tooLate, ...unanswered.filter(isRemoval)];
    }
    this.game = this.#replay();
  }

  /** A game that no server hears of. @param {Game} game */
  static offline(game) {
    const update = { race: "", seat: 0, status: "racing", cards: [], moves: [] };
    const own = new OwnGame(/** @type {any} */ (update), /** @type {Options} */ (game.rules));
    return Object.assign(own, { game });
  }

  /** Why the last tap played nothing, for as long as that is shown. */
  get slip() {
    return this.#slip && this.#slip.until > this.now() ? this.#slip : null;
  }

  /** The requests for all moves that await their answer. @returns {Request[]} */
  get unanswered() {
    const requests = this.#moves.map((move, index) => ({ move, seq: index + 1 }));
    return requests
      .slice(this.#accepted)
      .map((rest) => ({ type: "move", race: this.race, ...rest }));
  }

  /**
   * A tap on a card: picks it up, puts it down, or completes a move.
   * @param {Card} card
   * @returns {Move | null}
   */
  tap(card) {
    const { game, selected, slip } = this;
    if (!game.playableCards().includes(card) || value(card) === 13) return card;
    // Whoever has just read "A 6 needs a 7" taps the 7, though the wrong card is now the one held.
    const held = [selected, slip?.code === "not_13" ? slip.cards[0] : null];
    const partner = held.find((other) => other && !game.refusal(pair(other, card)));
    if (partner) return pair(partner, card);
    this.putDown();
    if (selected === card) return null;
    // Tapping the other card of a rank is a change of mind, and no mistake.
    if (selected && selected[0] !== card[0]) this.allows(`${selected}+${card}`);
    this.selected = card;
    return null;
  }

  putDown() {
    this.selected = this.#slip = null;
  }

  /** A tap on the stock. Draws may come at any pace while the server keeps naming cards. @returns {Move | null} */
  tapStock() {
    const { game, cards } = this;
    const now = this.now();
    if (!game.stockPlaces.length)
      return game.awaitsCard || now - this.#drawnAt < REDEAL_PAUSE_MS ? null : "redeal";
    if (!game.awaitsCard || cards.length !== this.#waiting.cards) {
      this.#waiting = { cards: cards.length, since: now };
    } else if (now - this.#waiting.since > STALLED_MS) {
      this.explain("awaiting_card");
      return null;
    }
    this.#drawnAt = now;
    return "draw";
  }

  /** Whether a move is legal. If it is not, `slip` says why. @param {Move} move */
  allows(move) {
    const code = this.game.refusal(move);
    if (code) this.explain(code, code === "not_13" ? move.split("+") : this.game.coversOf(move));
    return !code;
  }

  /** @param {string} code @param {Card[]} cards */
  explain(code, cards = []) {
    this.#slip = { code, cards, until: this.now() + SLIP_MS };
  }

  /** Plays a legal move here, and returns the request that tells the server. @param {Move} move @returns {Request} */
  play(move) {
    this.game = this.game.play(move);
    this.best = Math.max(this.best, this.game.cleared);
    this.putDown();
    this.hint = null;
    if (this.warning && !this.#stands(this.warning.move)) this.warning = null;
    return { type: "move", race: this.race, seq: this.#moves.push(move), move };
  }

  /** Shows a hint, unless the game has moved on since it was asked for. @param {Hint} hint */
  advise(hint) {
    if (hint.race !== this.race || hint.seq !== this.#moves.length) return;
    this.putDown();
    this.hint = hint;
  }

  /** False if the answer does not fit this copy, which then needs a snapshot. @param {Moved} moved */
  accept({ seq, status, shown, warning }) {
    if (seq <= this.#accepted) return true;
    if (seq !== this.#accepted + 1 || seq > this.#moves.length) return false;
    this.#accepted = seq;
    this.status = status;
    // Every removal after an ignored warning is `already_lost`, which would only nag.
    if (warning && warning.reason !== "already_lost" && this.#stands(warning.move))
      this.warning ??= warning;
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

  /** Whether a removal has been made, and not taken back. @param {Move} move */
  #stands(move) {
    const { removed, deck } = this.game;
    return move.split("+").every((card) => removed.includes(deck.indexOf(card)));
  }

  #replay() {
    const { options } = this;
    const games = new Game(this.cards, options, options.undo, options.retry).positions(this.#moves);
    this.best = Math.max(...games.map((game) => game.cleared));
    return games[this.#moves.length];
  }
}
