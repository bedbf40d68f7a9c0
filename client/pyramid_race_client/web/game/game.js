// The rules. They mirror the server's, and both replay the same test games.

/** @import { Card, Move, Rules } from "../protocol.js" */
import { PRESET_NAMES, PRESETS, RULE_NAMES } from "../protocol.js";

export const RANKS = "A23456789TJQK";
export const CARDS = [...RANKS].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));
export const HIDDEN = "??";
export const PYRAMID_SIZE = 28;
const DECK_SIZE = 52;

/** Row and column of each pyramid place, from the apex. */
export const SPOTS = [0, 1, 2, 3, 4, 5, 6].flatMap((row) =>
  Array.from({ length: row + 1 }, (_, column) => ({ row, column })),
);

/** @param {Rules} rules */
export const presetOf = (rules) =>
  PRESET_NAMES.find((preset) => RULE_NAMES.every((name) => PRESETS[preset][name] === rules[name]));

/** How many cards a win clears. @param {Rules} rules */
export const goalSize = (rules) => (rules.goal === "strict" ? DECK_SIZE : PYRAMID_SIZE);

/** 1 for an ace up to 13 for a king, and 0 for a hidden card. @param {Card} card */
export const value = (card) => RANKS.indexOf(card[0]) + 1;

/** @param {Card} one @param {Card} other */
export const pair = (one, other) =>
  value(one) >= value(other) ? `${one}+${other}` : `${other}+${one}`;

/** Whether a move takes cards away. @param {Move} move */
export const isRemoval = (move) => !["draw", "redeal", "undo", "restart"].includes(move);

/**
 * Whether a card still lies on a pyramid place.
 * @param {number} place
 * @param {(place: number) => boolean} isPresent
 */
export function isCovered(place, isPresent) {
  const below = place + SPOTS[place].row + 1;
  return below < PYRAMID_SIZE && (isPresent(below) || isPresent(below + 1));
}

/**
 * An immutable position. Stock and waste never change their order, so it is only the places that
 * are gone and a cursor into the deck: what lies before it is waste, the rest is stock.
 */
export class Game {
  /** Places of the removed cards, the latest last. @type {number[]} */
  removed = [];
  cursor = PYRAMID_SIZE;
  redealsUsed = 0;
  moves = 0;
  /** @type {Game | null} */
  previous = null;
  // Each draw of the screen asks for these two, which take the longest to work out.
  /** @type {number[] | undefined} */ #free;
  /** @type {boolean | undefined} */ #deadEnd;

  /**
   * @param {Card[]} cards The deck, or as much of its start as has been seen.
   * @param {Rules} rules
   */
  constructor(cards, rules, undo = false, retry = false) {
    this.deck = Array.from({ length: DECK_SIZE }, (_, place) => cards[place] ?? HIDDEN);
    this.rules = rules;
    this.undo = undo;
    this.retry = retry;
  }

  /** Top card first. */
  get stockPlaces() {
    return this.#left(this.cursor, DECK_SIZE);
  }

  /** Top card last. */
  get wastePlaces() {
    return this.#left(PYRAMID_SIZE, this.cursor);
  }

  get redealsLeft() {
    return this.rules.redeals - this.redealsUsed;
  }

  get cleared() {
    return this.removed.filter((place) => place < goalSize(this.rules)).length;
  }

  /** The removed pyramid places as bits, as in `progress`. */
  get gone() {
    return this.removed.reduce((bits, at) => (at < PYRAMID_SIZE ? bits | (1 << at) : bits), 0);
  }

  /** True while a card lies face up that the server has yet to name. */
  get awaitsCard() {
    return this.#freePlaces().some((place) => this.deck[place] === HIDDEN);
  }

  get status() {
    if (this.cleared === goalSize(this.rules)) return "won";
    return this.awaitsCard || this.legalMoves().length ? "playing" : "stuck";
  }

  /**
   * Whether the cards seen so far show that drawing and redealing will never bring a removal.
   * @returns {boolean}
   */
  get isDeadEnd() {
    if (this.cleared === goalSize(this.rules) || this.awaitsCard) return false;
    const leadsNowhere = (/** @type {Move} */ move) =>
      !isRemoval(move) && this.play(move).isDeadEnd;
    return (this.#deadEnd ??= this.legalMoves().every(leadsNowhere));
  }

  /** Cards that can be picked up: the free ones, and one that pairs with the waste card on it. */
  playableCards() {
    const cards = this.#freePlaces().map((place) => this.deck[place]);
    const [under, top] = this.#wastePair();
    if (under && value(under) + value(top) === 13) cards.push(under);
    return cards.filter((card) => card !== HIDDEN);
  }

  /** The cards that lie on a pyramid card. @param {Card} card */
  coversOf(card) {
    const place = this.deck.indexOf(card);
    if (!SPOTS[place]) return [];
    const below = place + SPOTS[place].row + 1;
    if (below >= PYRAMID_SIZE) return [];
    return this.#left(below, below + 2).map((cover) => this.deck[cover]);
  }

  /** Never `undo` or `restart`. */
  legalMoves() {
    const cards = this.playableCards();
    const pairs = cards.flatMap((one, at) => cards.slice(at + 1).map((other) => pair(one, other)));
    return [...cards, ...pairs, "draw", "redeal"].filter((move) => !this.refusal(move));
  }

  /**
   * The protocol's code for why a move cannot be played, or null if it can.
   * @param {Move} move
   * @returns {string | null}
   */
  refusal(move) {
    if (this.cleared === goalSize(this.rules)) return "game_over";
    if (move === "draw") return this.stockPlaces.length ? null : "stock_empty";
    if (move === "redeal") {
      if (this.stockPlaces.length) return "stock_not_empty";
      if (!this.wastePlaces.length) return "waste_empty";
      return this.redealsLeft ? null : "no_redeals";
    }
    if (move === "undo") {
      if (!this.undo) return "undo_off";
      return this.previous ? null : "nothing_to_undo";
    }
    if (move === "restart") {
      if (!this.retry) return "retry_off";
      return this.moves ? null : "nothing_to_restart";
    }
    const cards = move.split("+");
    if (cards[0] === cards[1]) return "same_card";
    const inWaste = cards.length === 2 && cards.every((card) => this.#wastePair().includes(card));
    const obstacle = inWaste ? null : cards.map((card) => this.#obstacle(card)).find(Boolean);
    if (obstacle) return obstacle;
    if (cards.reduce((sum, card) => sum + value(card), 0) === 13) return null;
    return cards.length === 1 ? "not_king" : "not_13";
  }

  /**
   * The position after a move. Throws a RangeError for one that has a `refusal`.
   * @param {Move} move
   * @returns {Game}
   */
  play(move) {
    const refusal = this.refusal(move);
    if (refusal) throw new RangeError(`${move}: ${refusal}`);
    const next = new Game(this.deck, this.rules, this.undo, this.retry);
    if (move === "undo") Object.assign(next, this.previous);
    else if (move !== "restart") Object.assign(next, this, { previous: this });
    next.moves = this.moves + 1;
    if (move === "draw") {
      next.cursor = Math.max(...this.stockPlaces.slice(0, this.rules.turn)) + 1;
    } else if (move === "redeal") {
      next.cursor = PYRAMID_SIZE;
      next.redealsUsed += 1;
    } else if (isRemoval(move)) {
      next.removed = [...this.removed, ...move.split("+").map((card) => this.deck.indexOf(card))];
    }
    return next;
  }

  /** This position, and the one after each move. @param {Move[]} moves */
  positions(moves) {
    /** @type {Game[]} */
    const games = [this];
    for (const move of moves) games.push(games[games.length - 1].play(move));
    return games;
  }

  /** @param {number} start @param {number} end */
  #left(start, end) {
    const places = Array.from({ length: end - start }, (_, offset) => start + offset);
    return places.filter((place) => !this.removed.includes(place));
  }

  #freePlaces() {
    if (this.#free) return this.#free;
    const pyramid = this.#left(0, PYRAMID_SIZE);
    return (this.#free = [
      ...pyramid.filter((place) => !isCovered(place, (cover) => pyramid.includes(cover))),
      ...this.wastePlaces.slice(-1),
      ...(this.rules.stock === "open" ? this.stockPlaces.slice(0, 1) : []),
    ]);
  }

  /** The top two waste cards, where the rules let them pair. */
  #wastePair() {
    const places = this.rules.stock === "pair" ? this.wastePlaces.slice(-2) : [];
    return places.length === 2 ? places.map((place) => this.deck[place]) : [];
  }

  /** @param {Card} card */
  #obstacle(card) {
    const place = card === HIDDEN ? -1 : this.deck.indexOf(card);
    if (this.removed.includes(place)) return "gone";
    if (this.#freePlaces().includes(place)) return null;
    if (place < 0 || place >= this.cursor) return "in_stock";
    return place < PYRAMID_SIZE ? "covered" : "buried";
  }
}
