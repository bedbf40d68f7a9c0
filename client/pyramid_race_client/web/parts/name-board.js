// Everyone's name on a big screen: as large as fits, then in columns, then on pages that turn.

/** @import { Named } from "../game/table.js" */
/** @import { Child } from "../page/dom.js" */
/** @import { Lines } from "../state/pager.js" */
import { screenState } from "../page/app.js";
import { h, redraw, redrawIn } from "../page/dom.js";
import { number, t } from "../page/words.js";
import { layOut, PAGE_MS, Pager } from "../state/pager.js";
import { nameOf, teamColour } from "./wording.js";

/**
 * @typedef {Named & {player: string, place?: number}} Line
 *
 * @typedef {object} Look What a line shows besides its name.
 * @property {Child} [before]
 * @property {Child[]} [after]
 * @property {unknown[]} [marks] Its classes.
 * @property {number} [share] How much of it is filled, from 0 to 1.
 */

/** In rems, which on a projector are a fixed share of the screen. */
const TYPE = { least: 1.05, most: 2.4 };
/** How much of a line's least width is for the name, and about how wide a letter is. */
const NAME_EMS = 8.5;
const LETTER_EMS = 0.62;
const SLIDE = { duration: 350, easing: "ease-out" };

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {WeakMap<Element, [number, number]>} */
const positions = new WeakMap();

addEventListener("resize", redraw);

/** Lets the eye follow a name to its new place. @param {HTMLElement} line */
function slide(line) {
  const [x, y] = [line.offsetLeft, line.offsetTop];
  const [oldX, oldY] = positions.get(line) ?? [x, y];
  positions.set(line, [x, y]);
  if ((oldX !== x || oldY !== y) && !stillness.matches)
    line.animate({ translate: [`${oldX - x}px ${oldY - y}px`, "0 0"] }, SLIDE);
}

/**
 * @template {Line} T
 * @param {object} list
 * @param {string} list.key Another key starts again from the first page.
 * @param {string} list.label
 * @param {number} list.count
 * @param {Lines<T>} list.lines
 * @param {number} list.ems The least width of a line.
 * @param {Named[]} [list.others] Namesakes may be among these too.
 * @param {(line: T, page: T[]) => Look} look
 */
export function nameBoard({ key, label, count, lines: source, ems, others }, look) {
  const state = screenState(`board ${key}`, () => ({
    pager: /** @type {Pager<T>} */ (new Pager(redraw)),
    box: { width: 0, height: 0, rem: 0 },
    /** Those on earlier pages, for namesakes. @type {Map<string, T>} */
    seen: new Map(),
  }));
  const measure = (/** @type {HTMLElement} */ { clientWidth: width, clientHeight: height }) => {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const { box } = state;
    if (width !== box.width || height !== box.height || rem !== box.rem) redraw();
    state.box = { width, height, rem };
  };
  const list = (props = {}, /** @type {Child[]} */ children = []) =>
    h("ol.lines", { "aria-label": label, updated: measure, ...props }, children);
  const { box, pager, seen } = state;
  if (!box.height) return h(".name-board", { key }, list(), h("p.turning"));

  const type = { ems, least: TYPE.least * box.rem, most: TYPE.most * box.rem };
  const { columns, rows, font, pages } = layOut(count, box, type);
  const { start, lines, waitMs } = pager.show(source, columns * rows, pages);
  if (waitMs < Infinity) redrawIn(waitMs);
  for (const line of lines) seen.set(line.player, line);
  const everyone = others ?? (Array.isArray(source) ? source : [...seen.values()]);
  // A long name gets smaller type before it is cut short.
  const spare = box.width / columns - (ems - NAME_EMS) * font;
  const nameSize = (/** @type {T} */ { name }) =>
    Math.min(font, Math.max(type.least, spare / LETTER_EMS / name.length));
  const lineView = (/** @type {T} */ line) => {
    const { before, after, marks, share = 0 } = look(line, lines);
    const style = { ...teamColour(line.team), "--share": share, "--name": `${nameSize(line)}px` };
    const props = { key: line.player, class: marks?.filter(Boolean), style, updated: slide };
    return h("li.line", props, before, nameOf(line, everyone), after);
  };
  const range = { from: number(start + 1), to: number(start + lines.length), all: number(count) };
  const style = { "--columns": columns, "--rows": rows, "font-size": `${font}px` };
  return h(".name-board", { key }, [
    list({ style }, lines.map(lineView)),
    h(
      "p.turning",
      null,
      pages > 1 &&
        lines.length > 0 && [
          t("roster.range", range),
          h("span.time-left", { key: start, style: { "animation-duration": `${PAGE_MS}ms` } }),
        ],
    ),
  ]);
}
