// A list too long for a screen that nobody touches: how it is laid out, and which page is up.

export const PAGE_MS = 7000;
/** The server charges each page to the projector's owner, who needs their share to run the room. */
export const REFRESH_MS = 3500;
const LEAST_GAP_MS = 500;
/** `get_table` gives no more rows at once. */
const MOST_LINES = 100;
/** In ems, with the gap to the next line. */
const LINE_HEIGHT = 1.7;

/**
 * The columns and rows that show `count` lines in the largest type. If that would be too small
 * to read, those of a page, with pages about equally full.
 * @param {number} count
 * @param {{width: number, height: number}} box In pixels.
 * @param {{ems: number, least: number, most: number}} type A line's width, and the sizes allowed.
 */
export function layOut(count, { width, height }, { ems, least, most }) {
  const mostRows = Math.min(MOST_LINES, Math.max(1, Math.floor(height / (LINE_HEIGHT * least))));
  const across = Math.min(width / (ems * least), MOST_LINES / mostRows);
  const mostColumns = Math.max(1, Math.floor(across));
  const pages = Math.max(1, Math.ceil(count / (mostRows * mostColumns)));
  const choices = Array.from({ length: mostColumns }, (_, at) => {
    const columns = at + 1;
    const rows = Math.max(1, Math.ceil(count / pages / columns));
    const font = Math.min(most, height / rows / LINE_HEIGHT, width / columns / ems);
    return { columns, rows, font, pages: Math.max(1, Math.ceil(count / (rows * columns))) };
  });
  return choices
    .filter(({ rows }) => rows <= mostRows)
    .reduce((best, each) => (each.font > best.font ? each : best));
}

/**
 * @template T
 * @typedef {T[] | ((start: number, count: number) => Promise<T[]>)} Lines
 *   All of them, or a way to ask the server for some.
 */

/** @template T */
export class Pager {
  #page = 0;
  #turnAt = 0;
  /** @type {{start: number, lines: T[]}} */
  #fetched = { start: 0, lines: [] };
  #asked = { start: -1, size: 0, at: -Infinity };
  #busyUntil = -Infinity;

  /** @param {() => void} changed A page has come from the server. */
  constructor(changed, now = () => performance.now()) {
    this.changed = changed;
    this.now = now;
    this.#turnAt = now() + PAGE_MS;
  }

  /**
   * What to show now, and after how long to ask again. A page stays up until the next has come.
   * @param {Lines<T>} source
   * @param {number} size Lines on a page.
   * @param {number} pages
   * @returns {{start: number, lines: T[], waitMs: number}}
   */
  show(source, size, pages) {
    const now = this.now();
    if (pages === 1 || now >= this.#turnAt) {
      this.#page += 1;
      this.#turnAt = now + PAGE_MS;
    }
    if (this.#page >= pages) this.#page = 0;
    const start = this.#page * size;
    const turnMs = pages > 1 ? this.#turnAt - now : Infinity;
    if (Array.isArray(source)) {
      this.#fetched = { start, lines: source.slice(start, start + size) };
      return { ...this.#fetched, waitMs: turnMs };
    }
    const same = this.#asked.start === start && this.#asked.size === size;
    const dueAt = Math.max(this.#busyUntil, this.#asked.at + (same ? REFRESH_MS : LEAST_GAP_MS));
    if (now >= dueAt) void this.#fetch(source, start, size);
    const waitMs = Math.min(turnMs, now >= dueAt ? REFRESH_MS : dueAt - now);
    return { start: this.#fetched.start, lines: this.#fetched.lines.slice(0, size), waitMs };
  }

  /** @param {Exclude<Lines<T>, T[]>} source @param {number} start @param {number} size */
  async #fetch(source, start, size) {
    this.#asked = { start, size, at: this.now() };
    this.#busyUntil = Infinity;
    try {
      this.#fetched = { start, lines: await source(start, size) };
      this.#busyUntil = -Infinity;
    } catch {
      // Offline, or over the limit on work: the frame tells of the first, and both pass.
      this.#busyUntil = this.now() + REFRESH_MS;
    }
    this.changed();
  }
}
