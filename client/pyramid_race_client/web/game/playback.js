// A finished race's record, played back against a clock that can pause, jump and hurry.

/** @import { RaceRecord, RecordedRacer } from "../protocol.js" */
/** @import { Entry, Table } from "./table.js" */
import { CARDS, Game, goalSize, isRemoval, PYRAMID_SIZE } from "./game.js";
import { ranked, scoreOf } from "./standings.js";
import { tableOfGame } from "./table.js";

/** A larger race shows only its leaders, and whoever is picked. */
export const MOST_SHOWN = 40;
const LEADERS = 12;
/** A race may have waited minutes for an idle racer. Its replay ends this long after the last move. */
const LAST_LOOK_MS = 1500;

/**
 * A record has no tags, so namesakes are told apart by their seats.
 * @template {{seat: number}} T
 * @param {T[]} racers
 */
export const namedRacers = (racers) => racers.map((racer) => ({ ...racer, tag: `${racer.seat}` }));

/**
 * A racer's standing at the start and at each new best. It only counts the cards that go, which is
 * far cheaper than playing the moves.
 * @param {RaceRecord} record
 * @param {RecordedRacer} racer
 */
function bestsOf(record, { seat, moves }) {
  const goal = goalSize(record.rules);
  const dealt = { cleared: 0, stock_left: CARDS.length - PYRAMID_SIZE };
  const bests = [{ at: 0, seat, cleared: 0, score: 0, time_ms: 0 }];
  let counts = [dealt];
  let credit = 0;
  moves.forEach(({ move, time_ms: at, credit_ms = 0 }, index) => {
    credit += credit_ms;
    if (move === "undo") return void counts.pop();
    if (move === "restart") return void (counts = [dealt]);
    let { cleared, stock_left } = counts[counts.length - 1];
    for (const card of isRemoval(move) ? move.split("+") : []) {
      const place = record.deck.indexOf(card);
      if (place < goal) cleared++;
      if (place >= PYRAMID_SIZE) stock_left--;
    }
    counts.push({ cleared, stock_left });
    if (cleared <= bests[bests.length - 1].cleared) return;
    const time_ms = at - credit;
    const score = scoreOf({ cleared, stock_left, moves: index + 1, time_ms }, record);
    bests.push({ at, seat, cleared, score, time_ms });
  });
  return bests;
}

/** The index of the item before the first that is later. @template T @param {T[]} items @param {(item: T) => boolean} isLater */
function lastBefore(items, isLater) {
  const later = items.findIndex(isLater);
  return (later < 0 ? items.length : later) - 1;
}

export class Playback {
  #racers;
  #bests;
  /** A racer's moves are played only once their table is shown. @type {Map<number, Game[]>} */
  #positions = new Map();
  /** A table stays the same object, so it is not drawn again. @type {WeakMap<Game, Table>} */
  #tables = new WeakMap();
  #time = 0;
  /** When `#time` was taken; null while paused. @type {number | null} */
  #since = null;
  speed = 1;

  /** @param {RaceRecord} record */
  constructor(record, now = () => performance.now()) {
    this.record = record;
    this.now = now;
    this.#racers = new Map(namedRacers(record.racers).map((racer) => [racer.seat, racer]));
    this.#bests = record.racers.map((racer) => bestsOf(record, racer));
    const lastMove = Math.max(...record.racers.map(({ moves }) => moves.at(-1)?.time_ms ?? 0));
    this.duration = Math.min(record.duration_ms, lastMove + LAST_LOOK_MS);
  }

  get time() {
    const run = this.#since === null ? 0 : (this.now() - this.#since) * this.speed;
    return Math.min(this.#time + run, this.duration);
  }

  get playing() {
    return this.#since !== null && this.time < this.duration;
  }

  /** @param {number} time */
  seek(time) {
    this.#since = this.playing ? this.now() : null;
    this.#time = Math.max(0, Math.min(time, this.duration));
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.seek(this.time);
    this.speed = speed;
  }

  /** Pauses or plays; at the end, plays from the start. */
  toggle() {
    const { playing, time } = this;
    this.#time = time < this.duration ? time : 0;
    this.#since = playing ? null : this.now();
  }

  /**
   * The racers as they stood at this moment, the leader first.
   * @param {number} [picked] A seat that is shown even in a crowd.
   * @returns {(Entry & {place: number})[]}
   */
  entries(picked) {
    const { time } = this;
    const all = ranked(this.#bests.map((bests) => bests[lastBefore(bests, ({ at }) => at > time)]));
    const behind = all.findIndex(({ seat }) => seat === picked) >= LEADERS;
    const leaders = all.length > MOST_SHOWN ? LEADERS - Number(behind) : all.length;
    return all
      .filter(({ seat }, at) => at < leaders || seat === picked)
      .map((standing) => ({ ...this.#gameAt(standing.seat, time), ...standing }));
  }

  /** @param {number} seat @param {number} time */
  #gameAt(seat, time) {
    const { deck, rules, undo, retry, ending } = this.record;
    const { moves, ...racer } = /** @type {RecordedRacer} */ (this.#racers.get(seat));
    const positions =
      this.#positions.get(seat) ??
      new Game(deck, rules, undo, retry).positions(moves.map(({ move }) => move));
    this.#positions.set(seat, positions);
    const made = lastBefore(moves, ({ time_ms }) => time_ms > time) + 1;
    const game = positions[made];
    const table = this.#tables.get(game) ?? tableOfGame(game);
    this.#tables.set(game, table);
    // A record has no time for a resignation, so it shows only at the end.
    const ended = made === moves.length && ["won", "stuck"].includes(racer.status);
    const status = ended || time >= this.duration ? racer.status : "racing";
    return { ...racer, status, ending, connected: true, gone: game.gone, table };
  }
}
