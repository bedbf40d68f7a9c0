// All that the server has said about one room.

/** @import * as wire from "../protocol.js" */
/** @import { Entry } from "../game/table.js" */
import { matchesCommitment } from "../game/proof.js";
import { tableOfBoard, tableOfGame } from "../game/table.js";
import { OwnGame } from "./own-game.js";

const CHAT_LINES = 200;

/** Race time, counted on the monotonic clock: the device's date plays no part. */
export class RaceClock {
  /** @param {wire.Clock} clock @param {() => number} now */
  constructor(clock, now) {
    this.said = clock;
    this.now = now;
    this.heardAt = now();
  }

  get paused() {
    return this.said.wait_ms === null;
  }

  /** What is left of a countdown. */
  get waitMs() {
    return Math.max(0, this.heardAt + (this.said.wait_ms ?? 0) - this.now());
  }

  get leftMs() {
    const { time_ms, wait_ms, ends_ms } = this.said;
    const run = wait_ms === null ? 0 : Math.max(0, this.now() - this.heardAt - wait_ms);
    return Math.max(0, ends_ms - time_ms - run);
  }
}

/** One race, from its countdown to its results. */
export class RaceState {
  /** @type {RaceClock | null} */ clock = null;
  /** @type {wire.Card[] | null} */ pyramid = null;
  /** @type {OwnGame | null} */ own = null;
  /** @type {wire.Results | null} */ results = null;
  /** @type {wire.Reveal | null} */ reveal = null;
  /** @type {wire.RatingChange[]} */ ratings = [];
  /** @type {Map<number, wire.RacerProgress>} */ progress = new Map();
  /** Whether the reveal matches the commitment. */ fair = false;
  dealt = false;
  /** An entry stays the same object until it changes, so it is not drawn again. @type {Map<number, Entry>} */
  #entries = new Map();

  /** @param {wire.Race} info */
  constructor(info) {
    this.info = info;
    this.firstCommitment = info.commitment;
  }

  /** @param {wire.Message} update @param {() => number} now */
  apply(update, now) {
    switch (update.type) {
      case "race":
        this.info = update;
        return this.#entries.clear();
      case "clock":
        return void (this.clock = new RaceClock(update, now));
      case "deal":
        this.pyramid = update.pyramid;
        this.dealt = true;
        return this.#entries.clear();
      case "game":
        return void (this.own = new OwnGame(update, this.info.options, this.own));
      case "progress":
        for (const racer of update.racers) {
          this.progress.set(racer.seat, racer);
          this.#entries.delete(racer.seat);
        }
        return;
      case "results":
        return void (this.results = update);
      case "reveal":
        this.reveal = update;
        this.fair = matchesCommitment(
          this.firstCommitment,
          update,
          this.own?.cards ?? this.pyramid ?? [],
        );
        return;
      case "ratings":
        if (update.race === this.info.id) this.ratings = update.changes;
    }
  }

  /** Every racer, the leader first. @returns {Entry[]} */
  entries() {
    const score = (/** @type {wire.Racer} */ { seat }) => this.progress.get(seat)?.score ?? 0;
    const racers = [...this.info.racers].sort((a, b) => score(b) - score(a) || a.seat - b.seat);
    return racers.map((racer) => {
      const entry = this.#entries.get(racer.seat) ?? this.#entry(racer);
      this.#entries.set(racer.seat, entry);
      if (racer.seat !== this.own?.seat) return entry;
      const { game, status } = this.own;
      return { ...entry, status, cleared: game.cleared, gone: game.gone, table: tableOfGame(game) };
    });
  }

  /** @param {wire.Racer} racer @returns {Entry} */
  #entry(racer) {
    const progress = this.progress.get(racer.seat);
    const { status = "racing", connected = true, cleared = 0, gone = 0, board } = progress ?? {};
    const { pyramid, info } = this;
    const table = board && pyramid ? tableOfBoard(info.options, pyramid, gone, board) : null;
    return { ...racer, status, connected, cleared, gone, table };
  }
}

export class RoomState {
  /** @type {RaceState | null} */ race = null;
  /** @type {wire.Chat[]} */ chat = [];
  /** @type {Omit<wire.Watchers, "type">} */ watchers = { count: 0, members: [] };
  /** @type {Omit<wire.You, "type">} */ you = { seat: null, waiting: false, verdict: null };
  /** The race whose results this viewer has not moved on from. @type {string | null} */
  #lingering = null;
  #heardAt = 0;

  /** @param {wire.Room} info */
  constructor(info, now = () => performance.now()) {
    this.info = info;
    this.now = now;
  }

  /** The phase to show: someone else's rematch does not take the results away. */
  get phase() {
    const { race, info } = this;
    if (!race) return "lobby";
    if (!race.results) return race.dealt ? "racing" : "countdown";
    return info.phase !== "lobby" || this.#lingering === race.info.id ? "results" : "lobby";
  }

  /** Whether this viewer has a game that is running or about to. */
  get racing() {
    const { race } = this;
    if (!race || race.results) return false;
    if (race.own) return race.own.status === "racing";
    return race.info.racers.some(({ player }) => player === this.member?.player);
  }

  /** This viewer's seat. */
  get member() {
    return this.info.seats.find(({ seat }) => seat === this.you.seat);
  }

  get nextRoundMs() {
    const wait = this.info.next_round_ms;
    return wait === null ? null : Math.max(0, this.#heardAt + wait - this.now());
  }

  moveOn() {
    this.#lingering = null;
  }

  /** Applies a snapshot. Unanswered moves, and chat that it lacks, outlive it. @param {wire.RoomUpdate[]} updates */
  restore(updates) {
    const { race, chat } = this;
    const same = updates.some((update) => update.type === "race" && update.id === race?.info.id);
    if (!same) this.race = null;
    this.chat = [];
    for (const update of updates) this.apply(update);
    if (race && !updates.some(({ type }) => type === "game")) race.own = null;
    if (!this.chat.length) this.chat = chat;
  }

  /** Ignores a message about anything else. @param {wire.Message} update */
  apply(update) {
    if (update.type === "room") {
      this.info = update;
      this.#heardAt = this.now();
    } else if (update.type === "watchers") this.watchers = update;
    else if (update.type === "you") this.you = update;
    else if (update.type === "chat") this.chat = [...this.chat.slice(1 - CHAT_LINES), update];
    else if (update.type === "race" && update.id !== this.race?.info.id) {
      this.race = new RaceState(update);
    } else this.race?.apply(update, this.now);
    if (this.race && this.info.phase !== "lobby") this.#lingering = this.race.info.id;
  }
}
