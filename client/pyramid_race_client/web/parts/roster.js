// A list too long to show whole, in a dialog: find a name, or page through everyone.

/** @import { Child } from "../page/dom.js" */
import { h, redraw } from "../page/dom.js";
import { openDialog } from "../page/notices.js";
import { number, t } from "../page/words.js";
import { pending, tool } from "./controls.js";
import { folded } from "./wording.js";

const PAGE_ROWS = 20;

/**
 * @template T
 * @typedef {(query: {start: number, count: number, name: string}) =>
 *   Promise<{count: number, rows: T[]}>} Source
 */

/**
 * A source for a list that the page holds whole.
 * @template {{name: string}} T
 * @param {T[]} all
 * @returns {Source<T>}
 */
export function listSource(all) {
  return async ({ start, count, name }) => {
    const found = all.filter((row) => folded(row.name).includes(folded(name)));
    return { count: found.length, rows: found.slice(start, start + count) };
  };
}

/**
 * @template T
 * @param {Source<T>} source
 * @param {(rows: T[], reopen: () => void) => Child} draw `reopen` comes back to the same page.
 */
export function openRoster(source, draw) {
  let query = { start: 0, count: PAGE_ROWS, name: "" };
  let typed = "";
  /** @type {{start: number, count: number, rows: T[]} | null} */
  let page = null;
  /** @type {unknown} */
  let error = null;
  let loading = false;

  // One request at a time, so that fast typing neither floods the server nor shows a stale answer.
  async function load(changes = {}) {
    const asked = (query = { ...query, ...changes });
    if (loading) return;
    loading = true;
    try {
      page = { ...(await source(asked)), start: asked.start };
      error = null;
    } catch (failure) {
      error = failure;
    }
    loading = false;
    if (asked !== query) load();
    else if (page && !error && page.start && !page.rows.length) load({ start: 0 });
    redraw();
  }

  const field = () => ({
    type: "search",
    value: typed,
    maxlength: 32,
    dir: "auto",
    placeholder: t("roster.find"),
    "aria-label": t("roster.find"),
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => {
      typed = target.value;
      load({ start: 0, name: typed.trim().replace(/^#/, "") });
    },
  });

  function pager(/** @type {NonNullable<typeof page>} */ { start, count, rows }) {
    const lastStart = Math.floor((count - 1) / PAGE_ROWS) * PAGE_ROWS;
    const turn = (/** @type {"first" | "back" | "next" | "last"} */ name, to = 0) => {
      const stays = to === start || to < 0 || to > lastStart;
      return tool(name, t(`roster.${name}`), () => stays || load({ start: to }), {
        "aria-disabled": stays,
      });
    };
    const range = { from: number(start + 1), to: number(start + rows.length), all: number(count) };
    return h(".pager", null, [
      turn("first"),
      turn("back", start - PAGE_ROWS),
      h("p", { role: "status" }, count ? t("roster.range", range) : t("roster.nobody")),
      turn("next", start + PAGE_ROWS),
      turn("last", lastStart),
    ]);
  }

  function open() {
    load();
    openDialog("roster", () => [
      h("input.field.finder", field()),
      page && !error
        ? [pager(page), page.rows.length > 0 && draw(page.rows, open)]
        : pending({ error, reload: () => load() }),
    ]);
  }
  open();
}
