// Who we are on this server and where we are, kept true across dropped connections.

/** @import * as wire from "../protocol.js" */
import { Connection, Denied } from "./connection.js";
import { RoomState } from "./room.js";

const DELETED = 4003;
const SIGNED_OUT = 4004;
/** A server whose store is in trouble may never send `me`. */
const ME_PATIENCE_MS = 2000;

/**
 * @typedef {object} Listener
 * @property {() => void} changed
 * @property {(code: string) => void} entered A room's first snapshot has come.
 * @property {(error: unknown) => void} failed
 * @property {(byCookie: boolean) => void} recognised We are another player than we thought.
 * @property {(why: "deleted" | "signed_out" | "unknown", token: string | null) => void} forgotten
 *   The player of this token is gone, and it must not be used again.
 *
 * @typedef {object} Credentials
 * @property {string | null} token
 * @property {string} name
 * @property {string | null} [spentRoom] The last room, if nothing in it is worth going back for.
 */

export class Session {
  /** @type {wire.Welcome | null} */ server = null;
  /** @type {wire.Player | null} */ player = null;
  /** @type {string[]} */ muted = [];
  /** @type {RoomState | null} */ room = null;
  /** What the server says of this player, on all of their devices. @type {wire.Me | null} */
  me = null;
  /** @type {wire.Queued | null} */ queued = null;
  /** @type {wire.ListedRoom[]} */ listing = [];
  /** Why we are not in a room, as a key of the words. @type {{code: string, why: string} | null} */
  exclusion = null;
  /** The room to be in after every reconnection. @type {{code: string, watch: boolean} | null} */
  #wanted = null;
  /** The room has been heard from over the present socket, so moves may be sent. */
  #synced = false;
  /** Unanswered requests to leave. A snapshot that crosses one is of the room that was left. */
  #leaving = 0;
  /** A room that was left, until the server has heard so. @type {string | null} */
  #abandoned = null;
  /** The token and the name with which the present connection was greeted. @type {Credentials} */
  #greeted = { token: null, name: "" };
  #firstVersion = "";
  #browsing = false;
  #resend = 0;
  #instance = String(Math.random()).slice(2);
  /** @type {(value?: unknown) => void} */
  #locate = () => {};
  /** Resolves once `roomElsewhere` can be relied on. */
  located = new Promise((resolve) => (this.#locate = resolve));

  /**
   * @param {() => WebSocket} openSocket
   * @param {Credentials} credentials Written to as the server names us.
   * @param {Listener} listener
   * @param {boolean} screen Whether this page is a projector.
   */
  constructor(openSocket, credentials, listener, screen = false) {
    this.credentials = credentials;
    this.listener = listener;
    this.connection = new Connection(openSocket, {
      hello: () => {
        const { name, token } = credentials;
        this.#greeted = { name, token };
        // A token that the server no longer knows must not quietly become a player of the same name.
        const who = token ? { token, known_only: !screen } : { name };
        const role = screen
          ? { screen, cookie: Boolean(token) }
          : { restart: true, sync: true, cookie: true, brief: true };
        return { type: "hello", instance: this.#instance, ...who, ...role };
      },
      receive: (message) => {
        this.#receive(message);
        this.#noteSpentRoom();
        listener.changed();
      },
      dropped: (closeCode) => {
        this.#synced = false;
        if (closeCode === DELETED) this.#forgetPlayer("deleted");
        else if (closeCode === SIGNED_OUT) this.#forgetPlayer("signed_out");
        else if (this.connection.reason === "no_such_player") this.#forgetPlayer("unknown");
        listener.changed();
      },
    });
  }

  get isHost() {
    return this.player !== null && this.room?.info.host === this.player.id;
  }

  /** Whether the server has newer files for this page, and nothing would be lost by loading them. */
  get shouldReload() {
    const { server, room, queued } = this;
    const outdated = this.#firstVersion && server?.client_version !== this.#firstVersion;
    const busy = room ? !this.#synced || (room.race && !room.race.results) : this.#wanted;
    return Boolean(outdated && !busy && !queued && !this.#abandoned);
  }

  /** The room in which the player has a place, if this page is in none. */
  get roomElsewhere() {
    const code = this.me?.room ?? null;
    return this.#wanted || [this.#abandoned, this.credentials.spentRoom].includes(code)
      ? null
      : code;
  }

  /** What entering another room would give up, if it is worth a question. */
  get stake() {
    const { room, player } = this;
    if (!room) return this.roomElsewhere ? "elsewhere" : null;
    if (room.racing) return "race";
    const { info, you, watchers } = room;
    const hasPlace = you.seat !== null || you.waiting || this.isHost;
    const shared = [...info.seats, ...watchers.members].some(
      (member) => member.player !== player?.id && !member.level && !member.ghost,
    );
    const midSeries = info.series && !info.series.winner && info.series.rounds > 1;
    return info.kind === "lobby" && hasPlace && (shared || midSeries || info.title) ? "seat" : null;
  }

  /**
   * Rejects with `Denied`.
   * @template {wire.Request["type"]} T
   * @param {wire.RequestOf<T>} request
   */
  ask(request) {
    return this.connection.ask(request);
  }

  /** Enters a room now or once connected, unless we are in it already. @param {string} code */
  join(code, watch = false) {
    if (this.#wanted?.code === code) return;
    this.leave();
    if (this.#abandoned === code) this.#abandoned = null;
    this.queued = null;
    this.#wanted = { code, watch };
    this.#rejoin();
  }

  leave() {
    const online = this.connection.status === "connected";
    if (this.#wanted && (online || this.room)) {
      this.#abandoned = this.#wanted.code;
      if (online) this.#sendLeave();
    }
    this.#exit();
  }

  /** @param {wire.Preset} preset @param {Partial<wire.QueueRequest>} details */
  async queue(preset, details = {}) {
    this.leave();
    try {
      await this.ask({ type: "queue", preset, ...details });
    } catch (error) {
      if (!details.bots) this.queued = null;
      throw error;
    }
  }

  unqueue() {
    if (this.queued) this.connection.send({ type: "unqueue" });
    this.queued = null;
  }

  /** Starts or stops following the public rooms. @param {boolean} on */
  browse(on) {
    if (on !== this.#browsing && !this.server?.private)
      this.connection.send({ type: "browse", on });
    this.#browsing = on;
  }

  /** Becomes the player who made a link code or a recovery key. @param {string} code */
  async adopt(code) {
    await this.ask({ type: "adopt", code });
    this.#exit();
  }

  /** Ends this browser's token and cookie. The server then closes every tab's connection. */
  async signOut() {
    this.leave();
    await this.ask({ type: "sign_out" });
  }

  /** Connects anew if another tab has changed the token. */
  followCredentials() {
    if (this.credentials.token === this.#greeted.token) return;
    this.connection.drop();
    this.connection.startOver();
  }

  /** Shows a legal move at once, and sends it when it can. @param {wire.Move} move */
  play(move) {
    const request = this.room?.race?.own?.play(move);
    if (request && this.#synced) this.connection.send(request);
  }

  /** @param {wire.Message} message */
  #receive(message) {
    switch (message.type) {
      case "welcome":
        this.#welcome(message);
        if (this.#abandoned) this.#leaveLate(this.#abandoned);
        this.#rejoin();
        if (this.#browsing && !message.private) this.connection.send({ type: "browse" });
        if (this.queued) this.queue(this.queued.preset).catch(this.listener.failed);
        return;
      case "identity":
        return this.#identify(message);
      case "me":
        this.me = message;
        this.#locate();
        return this.#identify(message);
      case "queued":
        return void (this.queued = message);
      case "listing":
        return void (this.listing = message.rooms);
      case "snapshot":
        return this.#restore(message.messages);
      case "removed":
        // Without a code, it is the place in the queue that another tab has taken.
        if (!message.code) {
          this.queued = null;
          return this.listener.failed(new Denied("queued_elsewhere"));
        }
        return this.#exclude(message.code, `removed.${message.reason}`);
      case "moved":
      case "refused":
        return this.#answered(message);
      default:
        this.room?.apply(message);
    }
  }

  /** @param {Pick<wire.Identity, "player" | "muted" | "token">} identity */
  #identify({ player, muted, token }) {
    this.player = player;
    this.muted = muted;
    this.credentials.name = player.name;
    if (token) this.credentials.token = this.#greeted.token = token;
  }

  /** @param {wire.Welcome} welcome */
  #welcome(welcome) {
    const { player } = welcome;
    const replaced = this.player && this.player.id !== player.id;
    const byCookie = !this.#greeted.token && player.name !== this.#greeted.name;
    if (replaced) this.#dropPlayer();
    this.server = welcome;
    setTimeout(this.#locate, ME_PATIENCE_MS);
    this.#firstVersion ||= welcome.client_version ?? "";
    this.#identify(welcome);
    if (replaced || byCookie) queueMicrotask(() => this.listener.recognised(byCookie));
  }

  /** @param {Parameters<Listener["forgotten"]>[0]} why */
  #forgetPlayer(why) {
    this.connection.startOver();
    this.#dropPlayer();
    this.listener.forgotten(why, this.#greeted.token);
  }

  /** The server names a player's room for a while after its page has closed, whatever is left in it. */
  #noteSpentRoom() {
    const { room, credentials } = this;
    if (!room) return;
    // A host who is still alone has probably sent the link to someone.
    const spent = !this.stake && !(this.isHost && room.phase === "lobby");
    const code = spent ? room.info.code : null;
    if (credentials.spentRoom !== code) credentials.spentRoom = code;
  }

  #dropPlayer() {
    this.player = this.me = this.queued = this.#abandoned = null;
    this.muted = [];
    this.#exit();
  }

  async #sendLeave() {
    const code = this.#abandoned;
    this.#leaving++;
    const answer = await this.ask({ type: "leave" }).catch((error) => error);
    this.#leaving--;
    if (answer.code === "offline" || this.#abandoned !== code) return;
    if (this.me?.room === code) this.me.room = null;
    this.#abandoned = null;
  }

  /** Only a connection that is in a room can leave it. @param {string} code */
  #leaveLate(code) {
    this.connection.send({ type: "join", code, watch: true, resume: true });
    this.#sendLeave();
  }

  async #rejoin() {
    const wanted = this.#wanted;
    if (!wanted || this.connection.status !== "connected") return;
    const you = this.room?.you;
    const watch = you ? you.seat === null && !you.waiting : wanted.watch;
    try {
      await this.ask({ type: "join", code: wanted.code, watch, resume: Boolean(you) });
    } catch (error) {
      if (!(error instanceof Denied)) throw error;
      if (error.code === "offline" || this.#wanted !== wanted) return;
      if (error.retryMs) setTimeout(() => this.#synced || this.#rejoin(), error.retryMs);
      else this.#exclude(wanted.code, `error.${error.code}`);
      this.listener.changed();
    }
  }

  /** @param {wire.RoomUpdate[]} updates */
  #restore(updates) {
    const info = updates.find((update) => update.type === "room");
    if (!info || this.#leaving) return;
    const known = this.room?.info.code === info.code ? this.room : null;
    this.room = known ?? new RoomState(info);
    this.room.restore(updates);
    this.#wanted = { code: info.code, watch: false };
    this.#synced = true;
    this.queued = this.exclusion = null;
    this.#sendUnanswered();
    if (!known) this.listener.entered(info.code);
  }

  /** @param {wire.Moved | wire.Refused} answer */
  #answered(answer) {
    const own = this.room?.race?.own;
    if (own?.race !== answer.race) return;
    if (answer.type === "moved") {
      if (!own.accept(answer)) this.connection.drop();
    } else if (typeof answer.retry_ms === "number") {
      this.#resend ||= setTimeout(() => this.#sendUnanswered(), answer.retry_ms);
    } else if (own.refuse(answer)) {
      this.listener.failed(new Denied(answer.code));
    }
  }

  #sendUnanswered() {
    clearTimeout(this.#resend);
    this.#resend = 0;
    const requests = (this.#synced && this.room?.race?.own?.unanswered) || [];
    for (const request of requests) this.connection.send(request);
  }

  /** @param {string} code @param {string} why */
  #exclude(code, why) {
    if (this.#wanted?.code !== code) return;
    this.#exit();
    this.exclusion = { code, why };
    // The server takes a while to say so.
    if (this.me?.room === code && why !== "removed.replaced") this.me.room = null;
  }

  #exit() {
    this.room = this.#wanted = this.exclusion = null;
    this.#synced = false;
  }
}
