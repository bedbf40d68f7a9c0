// A finished race's record, played back against a clock that can pause, jump and hurry.

/** @import { RaceRecord } from "../protocol.js" */
/** @import { Entry } from "./table.js" */
import { Game } from "./game.js";
import { tableOfGame } from "./table.js";

export class Playback {
  #tracks;
  #time = 0;
  /** When `#time` was taken; null while paused. @type {number | null} */
  #since = null;
  speed = 1;

  /**
   * Throws a RangeError if the record holds an illegal move.
   * @param {RaceRecord} record
   */
  constructor(record, now = () => performance.now()) {
    this.record = record;
    this.now = now;
    const start = new Game(record.deck, record.rules, record.undo);
    this.#tracks = record.racers.map((racer) => {
      const times = [0, ...racer.moves.map((move) => move.time_ms)];
      let best = { cleared: 0, at: 0 };
      const frames = start.positions(racer.moves.map(({ move }) => move)).map((game, index) => {
        if (game.cleared > best.cleared) best = { cleared: game.cleared, at: times[index] };
        return { game, best, entry: /** @type {Entry | null} */ (null) };
      });
      return { racer, times, frames };
    });
  }

  get time() {
    const run = this.#since === null ? 0 : (this.now() - this.#since) * this.speed;
    return Math.min(this.#time + run, this.record.duration_ms);
  }

  get playing() {
    return this.#since !== null && this.time < this.record.duration_ms;
  }

  /** @param {number} time */
  seek(time) {
    this.#since = this.playing ? this.now() : null;
    this.#time = Math.max(0, Math.min(time, this.record.duration_ms));
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.seek(this.time);
    this.speed = speed;
  }

  /** Pauses or plays; at the end, plays from the start. */
  toggle() {
    const { playing, time } = this;
    this.#time = time < this.record.duration_ms ? time : 0;
    this.#since = playing ? null : this.now();
  }

  /** Every racer as they stood at this moment, the leader first. @returns {Entry[]} */
  entries() {
    const { time, record } = this;
    const over = time >= record.duration_ms;
    const moments = this.#tracks.map(({ racer, times, frames }) => {
      const frame = frames[times.filter((at) => at <= time).length - 1];
      const { game, best } = frame;
      // A record has no time for a resignation, so it shows only at the end.
      const ended = frame === frames.at(-1) && ["won", "stuck"].includes(racer.status);
      const status = over || ended ? racer.status : "racing";
      if (frame.entry?.status !== status) {
        const figures = { cleared: best.cleared, gone: game.gone, table: tableOfGame(game) };
        frame.entry = { ...racer, ...figures, status, connected: true };
      }
      const place = over ? record.standings.findIndex(({ seat }) => seat === racer.seat) : 0;
      return { entry: frame.entry, best, place };
    });
    moments.sort(
      (a, b) => a.place - b.place || b.best.cleared - a.best.cleared || a.best.at - b.best.at,
    );
    return moments.map(({ entry }) => entry);
  }
}
