// One WebSocket that comes back by itself, and requests that are answered as promises.

/** @import { AnswerTo, Message, Request, RequestOf } from "../protocol.js" */

const PING_EVERY_MS = 3000;
const SILENCE_MS = 5000;
const OPENING_MS = 10_000;
const LONGEST_WAIT_MS = 5000;
const RETRIES = 3;
const CROWDED = [1013, 4001];
const BANNED = 4002;

/** A refused request. `code` is the server's, or `offline`. */
export class Denied extends Error {
  /** @param {string} code */
  constructor(code, message = code, retryMs = 0) {
    super(message);
    this.code = code;
    this.retryMs = retryMs;
  }
}

/**
 * @typedef {object} Owner
 * @property {() => Request} hello
 * @property {(message: Message) => void} receive
 * @property {(closeCode: number) => void} dropped
 */

export class Connection {
  /** @type {"connecting" | "connected" | "reconnecting" | "banned"} */
  status = "connecting";
  /** Why the server last turned us away, as an error or close code. @type {string | null} */
  reason = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {request: Request, sent: boolean, settle: (answer: Message | null) => void}>} */
  #asked = new Map();
  #ref = 0;
  #failures = 0;
  #messageBytes = Infinity;
  /** The next ping, or the next attempt to connect. */
  #timer = 0;
  /** Runs out when the server has been silent for too long. */
  #deadline = 0;
  #clockGap = 0;

  /** @param {() => WebSocket} openSocket @param {Owner} owner */
  constructor(openSocket, owner) {
    this.openSocket = openSocket;
    this.owner = owner;
  }

  open() {
    this.#hangUp();
    const socket = (this.#socket = this.openSocket());
    socket.onopen = () => this.#greet();
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = (event) => this.drop(event.code);
    this.#deadline = setTimeout(() => this.drop(), OPENING_MS);
    this.#clockGap = Date.now() - performance.now();
  }

  /** Finds out now whether the link is alive: the tab is back, or the network has changed. */
  check() {
    if (this.status !== "connected") {
      if (!this.#socket && this.status !== "banned") this.open();
    } else if (Math.abs(Date.now() - performance.now() - this.#clockGap) > 2000) {
      // The monotonic clock stops while a device sleeps, so the race clock must be fetched anew.
      this.drop();
    } else {
      this.send({ type: "ping", ref: 0 });
      this.#deadline ||= setTimeout(() => this.drop(), SILENCE_MS);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.check(), PING_EVERY_MS);
    }
  }

  /** Gives up this socket, and tries another after a growing, jittered wait. */
  drop(closeCode = 0) {
    this.#hangUp();
    if (CROWDED.includes(closeCode) || closeCode === 1012) this.reason = String(closeCode);
    this.status = closeCode === BANNED || this.reason === "banned" ? "banned" : "reconnecting";
    for (const { sent, settle } of this.#asked.values()) if (sent) settle(null);
    if (this.status === "reconnecting") {
      const grown = Math.min(250 * 2 ** this.#failures++, LONGEST_WAIT_MS);
      const wait = CROWDED.includes(closeCode) ? 3 * LONGEST_WAIT_MS : grown;
      this.#timer = setTimeout(() => this.open(), wait * (0.5 + Math.random() / 2));
    }
    this.owner.dropped(closeCode);
  }

  /** After a drop that is no fault of the link: the next socket is for another player. */
  startOver() {
    this.status = "connecting";
    this.reason = null;
  }

  /** Sends if connected, and expects no answer. @param {Request} request */
  send(request) {
    if (this.status === "connected") this.#socket?.send(JSON.stringify(request));
  }

  /**
   * The answer to a request, which waits a while for a connection. Rejects with `Denied`.
   * @template {Request["type"]} T
   * @param {RequestOf<T>} request
   * @returns {Promise<AnswerTo[T]>}
   */
  async ask(request) {
    if (new TextEncoder().encode(JSON.stringify(request)).length + 20 > this.#messageBytes) {
      throw new Denied("1009");
    }
    for (let tries = 0, waited = 0; ; tries++) {
      const answer = await this.#exchange(request);
      if (!answer) throw new Denied("offline");
      if (answer.type !== "error") return /** @type {AnswerTo[T]} */ (answer);
      const wait = answer.retry_ms;
      // Short waits get more tries: on a busy server, bots take seconds to be played out.
      waited += wait ?? 0;
      if (!wait || wait > LONGEST_WAIT_MS || (tries >= RETRIES && waited > LONGEST_WAIT_MS)) {
        throw new Denied(answer.code, answer.message, wait ?? 0);
      }
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }

  /** Resolves to null if the link fails first. @param {Request} request @returns {Promise<Message | null>} */
  #exchange(request) {
    return new Promise((resolve) => {
      const ref = ++this.#ref;
      const patience = setTimeout(() => asked.sent || asked.settle(null), OPENING_MS);
      const asked = {
        request: { ...request, ref },
        sent: this.status === "connected",
        settle: (/** @type {Message | null} */ answer) => {
          clearTimeout(patience);
          this.#asked.delete(ref);
          resolve(answer);
        },
      };
      this.#asked.set(ref, asked);
      this.send(asked.request);
    });
  }

  #greet() {
    this.#socket?.send(JSON.stringify(this.owner.hello()));
    this.#deadline ||= setTimeout(() => this.drop(), OPENING_MS);
  }

  /** @param {Message} message */
  #receive(message) {
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    if (message.type === "welcome") return this.#welcome(message);
    if (this.status !== "connected") {
      this.reason = message.type === "error" ? message.code : null;
      const wait = message.type === "error" && message.retry_ms;
      if (!wait) return this.drop();
      // A cookie outlasts only a few handshakes without a welcome, so this socket is kept.
      this.status = "reconnecting";
      this.#timer = setTimeout(() => this.#greet(), wait);
      return this.owner.dropped(0);
    }
    const ref = "ref" in message ? message.ref : null;
    if (ref === 0) return;
    if (ref) this.#asked.get(ref)?.settle(message);
    this.owner.receive(message);
  }

  /** @param {import("../protocol.js").Welcome} welcome */
  #welcome(welcome) {
    this.status = "connected";
    this.reason = null;
    this.#failures = 0;
    this.#messageBytes = welcome.limits.message_bytes;
    this.#timer = setTimeout(() => this.check(), PING_EVERY_MS);
    // The owner goes first: it rejoins the room that waiting requests are meant for.
    this.owner.receive(welcome);
    for (const asked of this.#asked.values()) {
      if (!asked.sent) this.send(asked.request);
      asked.sent = true;
    }
  }

  #hangUp() {
    clearTimeout(this.#timer);
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
