// All that the server has said about one room.

/** @import * as wire from "../protocol.js" */
/** @import { Entry, Table } from "../game/table.js" */
import { Game } from "../game/game.js";
import { matchesCommitment } from "../game/proof.js";
import { clearedIn, ranked } from "../game/standings.js";
import { tableOfBoard, tableOfGame } from "../game/table.js";
import { OwnGame } from "./own-game.js";

const CHAT_LINES = 200;
/** A chat line that is one of these is also shown by its racer's name. */
export const REACTIONS = ["👍", "👏", "😮", "😅"];
const REACTION_MS = 4000;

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
  /** Each team's score so far in this race, the first team's first. @type {number[]} */
  teams = [];
  /** How many still race, where only an excerpt of them is listed. @type {number | null} */
  stillRacing = null;
  /** Ranked once for each update, however often they are drawn. @type {(Entry & {place: number})[] | null} */
  #entries = null;
  /** A table stays the same object until it changes, so it is not drawn again. @type {WeakMap<object, Table>} */
  #tables = new WeakMap();

  /** @param {wire.Race} info */
  constructor(info) {
    this.info = info;
    this.firstCommitment = info.commitment;
  }

  /** @param {wire.Message} update @param {() => number} now */
  apply(update, now) {
    this.#entries = null;
    switch (update.type) {
      case "race":
        return this.#list(update);
      case "clock":
        return void (this.clock = new RaceClock(update, now));
      case "deal":
        this.pyramid = update.pyramid;
        return void (this.dealt = true);
      case "game":
        return void (this.own = new OwnGame(update, this.info.options, this.own));
      case "progress":
        for (const racer of update.racers) this.progress.set(racer.seat, racer);
        if (update.shown?.length) this.#list({ ...this.info, racers: update.shown });
        if (update.teams?.length) this.teams = update.teams;
        this.stillRacing = update.racing ?? this.stillRacing;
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

  /** How many race, also where only an excerpt of them is listed. */
  get count() {
    return this.info.count ?? this.info.racers.length;
  }

  /** Whether everyone who still races is a ghost or a bot, so that no person would miss the race. */
  get onlyProgramsLeft() {
    const racing = this.entries().filter(({ status }) => status === "racing");
    const all = racing.length >= (this.stillRacing ?? 0);
    return all && racing.every(({ bot, ghost }) => bot || ghost);
  }

  /** The listed racers, the leader first. @returns {(Entry & {place: number})[]} */
  entries() {
    const { own } = this;
    this.#entries ??= ranked(this.info.racers.map((racer) => this.#entry(racer)));
    return this.#entries.map((entry) => {
      if (entry.seat !== own?.seat) return entry;
      const { game, status, best } = own;
      return { ...entry, status, cleared: best, gone: game.gone, table: this.#table(game) };
    });
  }

  /** @param {wire.Race} info */
  #list(info) {
    this.info = info;
    const listed = new Set(info.racers.map(({ seat }) => seat));
    for (const seat of this.progress.keys()) if (!listed.has(seat)) this.progress.delete(seat);
  }

  /** @param {wire.Racer} racer */
  #entry(racer) {
    const progress = this.progress.get(racer.seat);
    const { status = "racing", connected = true, gone = 0, score = 0 } = progress ?? {};
    const { time_ms, place, place_in } = progress ?? {};
    const table = progress ? this.#table(progress) : null;
    const figures = { cleared: clearedIn(score), gone, score, time_ms, place, place_in };
    return { ...racer, ...figures, status, connected, table, ending: this.results?.ending };
  }

  /** @param {Game | wire.RacerProgress} source */
  #table(source) {
    const { pyramid, info } = this;
    let table = this.#tables.get(source);
    if (table) return table;
    if (source instanceof Game) table = tableOfGame(source);
    else if (source.board && pyramid)
      table = tableOfBoard(info.options, pyramid, source.gone, source.board);
    else return null;
    this.#tables.set(source, table);
    return table;
  }
}

export class RoomState {
  /** @type {RaceState | null} */ race = null;
  /** @type {wire.Chat[]} */ chat = [];
  /** @type {Omit<wire.Watchers, "type">} */ watchers = { count: 0, members: [] };
  /** @type {Omit<wire.You, "type">} */ you = { seat: null, waiting: false, verdict: null };
  /** @type {wire.Headcount | null} */ #headcount = null;
  /** The race whose results this viewer has not moved on from. @type {string | null} */
  lingering = null;
  #heardAt = 0;
  /** @type {{player: string, text: string, until: number}[]} */
  #reactions = [];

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
    return info.phase !== "lobby" || this.lingering === race.info.id ? "results" : "lobby";
  }

  /** Whether this viewer has a game that is running or about to. */
  get racing() {
    const { race } = this;
    if (!race || race.results) return false;
    if (race.own) return race.own.status === "racing";
    return race.info.racers.some(({ player }) => player === this.member?.player);
  }

  /** How many are seated, ready and in each team, also where `info.seats` is only an excerpt. */
  get headcount() {
    const { seats, options, excerpt } = this.info;
    if (excerpt && this.#headcount) return { teams: [], ...this.#headcount };
    const size = (/** @type {number} */ team) => seats.filter((seat) => seat.team === team).length;
    return {
      seated: seats.length,
      ready: seats.filter(({ ready }) => ready).length,
      teams: Array.from({ length: options.teams }, (_, index) => size(index + 1)),
    };
  }

  /** Whether the viewer is seated with nobody but bots and ghosts, and nobody waits for a seat. */
  get seatedAlone() {
    const { member, info, watchers } = this;
    const others = info.seats.filter((seat) => seat !== member && !seat.ghost && !seat.level);
    return Boolean(member) && !others.length && !info.excerpt && !watchers.waiting;
  }

  /** Whether there is, or has been, anyone to talk to. */
  get hasCompany() {
    const { info, watchers, chat } = this;
    const people = info.seats.filter(({ ghost, level }) => !ghost && !level);
    return people.length + watchers.count > 1 || Boolean(info.excerpt) || chat.length > 0;
  }

  /** This viewer's seat. */
  get member() {
    return this.info.seats.find(({ seat }) => seat === this.you.seat);
  }

  get nextRoundMs() {
    const wait = this.info.next_round_ms;
    return wait === null ? null : Math.max(0, this.#heardAt + wait - this.now());
  }

  /** The reactions of the last few seconds, the newest last. */
  get reactions() {
    return this.#reactions.filter(({ until }) => until > this.now());
  }

  moveOn() {
    this.lingering = null;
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
    this.#reactions = [];
  }

  /** Ignores a message about anything else. @param {wire.Message} update */
  apply(update) {
    if (update.type === "room") {
      const hostMovedOn = this.info.showing_results && !update.showing_results;
      if (hostMovedOn && update.options.start_by === "host") this.lingering = null;
      this.info = update;
      this.#heardAt = this.now();
    } else if (update.type === "watchers") this.watchers = update;
    else if (update.type === "headcount") this.#headcount = update;
    else if (update.type === "you") this.you = update;
    else if (update.type === "chat") this.#hear(update);
    else if (update.type === "race" && update.id !== this.race?.info.id) {
      this.race = new RaceState(update);
    } else this.race?.apply(update, this.now);
    if (this.race && this.info.phase !== "lobby") this.lingering = this.race.info.id;
  }

  /** @param {wire.Chat} line */
  #hear(line) {
    this.chat = [...this.chat.slice(1 - CHAT_LINES), line];
    if (REACTIONS.includes(line.text))
      this.#reactions = [...this.reactions, { ...line, until: this.now() + REACTION_MS }];
  }
}
