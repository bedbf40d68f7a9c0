// What reports and club tables share: fetching them, finding a name, and taking them away.

/** @import { Named } from "../game/table.js" */
/** @import { Child, View } from "../page/dom.js" */
import { address, screenState } from "../page/app.js";
import { h } from "../page/dom.js";
import { useStyles } from "../page/lazy.js";
import { explain } from "../page/notices.js";
import { language, number, t } from "../page/words.js";
import { Denied } from "../state/connection.js";
import { button, copy, figures, pending, tool } from "./controls.js";
import { frame, messageScreen } from "./frame.js";
import { shareable } from "./invite.js";
import { folded, nameText } from "./wording.js";

useStyles("kept-table");

/** As in kept-table.css, which hides the rest on screen but prints them. */
const ROWS_AT_FIRST = 100;
const ROWS_WORTH_SEARCHING = 12;

/** Rejects with `Denied`, whose code is `missing` if there is no such table. @param {string} path @param {string} missing */
export async function fetchTable(path, missing) {
  const response = await fetch(address(path));
  if (response.ok) return response.json();
  throw new Denied({ 404: missing, 429: "too_fast" }[response.status] ?? "unavailable");
}

/** What stands in for a screen until its table is here. @param {{error: unknown, reload: () => void}} state */
export function awaitingTable(state) {
  if (!state.error) return frame({ name: "message" }, pending(state));
  const final = state.error instanceof Denied && state.error.code.startsWith("no_such");
  return messageScreen(explain(state.error), final ? undefined : state.reload);
}

/** @param {string} path The page's, without a suffix. @param {Record<string, string>} query */
export function exportButtons(path, query = {}) {
  const withQuery = (/** @type {string} */ base, /** @type {Record<string, string>} */ fields) =>
    `${base}?${new URLSearchParams(fields)}`.replace(/\?$/, "");
  // Where the decimal mark is a comma, as in Turkey, Excel splits a CSV file at semicolons.
  const semicolons = (0.5).toLocaleString().includes(",");
  const csv = withQuery(`${path}.csv`, { ...query, ...(semicolons && { separator: "semicolon" }) });
  const json = withQuery(`${path}.json`, query);
  const share = () => copy(shareable(withQuery(path, query)));
  return h(".row.unprinted", null, [
    h("a.button.small", { href: address(csv), download: true }, t("report.csv")),
    h("a.button.small", { href: address(json), download: true }, "JSON"),
    button(t("report.print"), () => print(), { class: "small" }),
    tool("copy", t("report.copy"), share),
  ]);
}

/**
 * A table of people that stays quick however long it is. It is built anew only for other `lines`.
 * @template {Named} Line
 * @param {string} label
 * @param {string[]} headings
 * @param {Line[]} lines
 * @param {(line: Line, namesakes: Line[]) => (Child | Child[])[]} cells
 * @param {(line: Line) => boolean} isYours
 */
export function searchableTable(label, headings, lines, cells, isYours) {
  const state = screenState("search", () => ({
    text: "",
    unfolded: false,
    found: 0,
    builtFor: /** @type {unknown[]} */ ([]),
    table: /** @type {View | null} */ (null),
  }));
  const wanted = folded(state.text.trim());
  const yours = lines.find(isYours);
  const inputs = [lines, wanted, language, yours];
  if (inputs.some((input, at) => input !== state.builtFor[at])) {
    /** @type {Map<string, Line[]>} */
    const byName = new Map(lines.map(({ name }) => [name, []]));
    for (const line of lines) byName.get(line.name)?.push(line);
    const matches = (/** @type {Line} */ line) =>
      folded(`${nameText(line)} #${line.tag}`).includes(wanted);
    const found = wanted ? lines.filter(matches) : lines;
    state.found = found.length;
    const rows = (wanted ? found.slice(0, ROWS_AT_FIRST) : found).map((line) => ({
      cells: cells(line, byName.get(line.name) ?? []),
      yours: line === yours,
    }));
    state.table = rows.length ? figures(label, headings, rows) : null;
    state.builtFor = inputs;
  }
  const isFolded = !wanted && !state.unfolded && lines.length > ROWS_AT_FIRST;
  return h(".stack.kept-table", { class: isFolded && "folded" }, [
    lines.length > ROWS_WORTH_SEARCHING &&
      h("input.field.unprinted", {
        type: "search",
        dir: "auto",
        placeholder: t("roster.find"),
        "aria-label": t("roster.find"),
        oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
          (state.text = target.value),
      }),
    h("p.note", { role: "status" }, [
      !state.found && t("roster.nobody"),
      wanted &&
        state.found > ROWS_AT_FIRST &&
        t("report.first_matches", { shown: ROWS_AT_FIRST, all: number(state.found) }),
    ]),
    state.table,
    isFolded &&
      button(t("report.show_all", { all: number(lines.length) }), () => (state.unfolded = true), {
        class: "small unprinted",
      }),
  ]);
}

/** @param {number | null} figure */
export const figureOrDash = (figure) => (figure === null ? "–" : number(figure));
