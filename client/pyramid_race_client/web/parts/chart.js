// Cards cleared over time, a line for each racer.

/** @import { Racer, Results } from "../protocol.js" */
import { h } from "../page/dom.js";
import { clockTime, t } from "../page/words.js";
import { withTag } from "./outcome.js";
import { nameOf } from "./wording.js";

const LINES = 6;
const STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900];

const colour = (/** @type {number} */ index) => ({ "--line": `var(--line-${index})` });

/**
 * Draws the best few and the viewer, since more lines could not be told apart.
 * @param {Results} results
 * @param {number} goal
 * @param {number | undefined} yourSeat
 * @param {Racer[]} racers
 */
export function chart({ standings, timelines }, goal, yourSeat, racers = []) {
  const lastMs = Math.max(1000, ...timelines.map(({ points }) => points.at(-1)?.[0] ?? 0)) * 1.03;
  const stepMs = 1000 * (STEPS_S.find((step) => lastMs / step <= 5000) ?? 900);
  const times = Array.from({ length: Math.floor(lastMs / stepMs) + 1 }, (_, at) => at * stepMs);
  const levels = [0, 1, 2, 3, 4].map((quarter) => (goal * quarter) / 4);
  const x = (/** @type {number} */ ms) => ((100 * ms) / lastMs).toFixed(2);
  const y = (/** @type {number} */ cleared) => (100 - (100 * cleared) / goal).toFixed(2);

  const yours = standings.findIndex(({ seat }) => seat === yourSeat);
  const named = standings.filter((_, at) => at === yours || at < LINES - (yours >= LINES ? 1 : 0));
  const lines = named.map((standing, at) => {
    const points = timelines.find(({ seat }) => seat === standing.seat)?.points ?? [];
    const steps = points.map(([ms, cleared]) => `H${x(ms)}V${y(cleared)}`).join("");
    return h("path.line", {
      class: standing.seat === yourSeat && "yours",
      style: colour(at),
      d: `M0 100${steps}`,
    });
  });

  return h("figure.chart", null, [
    h(".plot", { role: "img", "aria-label": t("results.chart") }, [
      h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, [
        h("path.grid", { d: levels.map((level) => `M0 ${y(level)}H100`).join("") }),
        lines.reverse(),
      ]),
      levels.map((level) => h("span.level", { style: { top: `${y(level)}%` } }, level)),
      times.map((ms) => h("span.time", { style: { left: `${x(ms)}%` } }, clockTime(ms))),
    ]),
    h(
      "figcaption",
      null,
      named.map((standing, at) =>
        h("span.legend", { style: colour(at) }, nameOf(withTag(standing, racers), racers)),
      ),
    ),
  ]);
}
