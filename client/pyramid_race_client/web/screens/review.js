// One racer's game looked back on: par, where it was lost, and lines to step through.

/** @import { Line } from "../game/review.js" */
/** @import { RaceRecord, Review } from "../protocol.js" */
import { isRemoval } from "../game/game.js";
import { namedRacers } from "../game/playback.js";
import { blamedMove, linesOf } from "../game/review.js";
import { tableOfGame } from "../game/table.js";
import { go, screenData, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { language, moveName, t } from "../page/words.js";
import { link, pending, segments, tool } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { reasonOf } from "../parts/reason.js";
import { marksFor, tableView } from "../parts/table.js";
import { nameInWords } from "../parts/wording.js";
import { awaitingRace, fetchRecord, raceThisDeal } from "./replay.js";

/** @param {Review} review */
function findings(review) {
  const { mistake, turning_point: turn, par, par_proven } = review;
  // The reason for a safe move that was passed up names that move already.
  const instead = mistake
    ? isRemoval(mistake.advice.move) &&
      mistake.better &&
      t("review.safe_instead", { move: moveName(mistake.better) })
    : turn && t("review.instead", { move: moveName(turn.line[0]) });
  // After a mistake it may take luck to win, and only later be impossible.
  const later = mistake && turn && turn.number > mistake.number;
  const notes = [
    later && t("review.lost", { number: turn.number, move: moveName(turn.move) }),
    par !== null && t(par_proven ? "review.par" : "review.par_unproven", { count: par }),
  ];
  return [
    h("p.finding", null, reasonOf(review), " ", instead),
    h("p.note", null, notes.filter(Boolean).join(" ")),
  ];
}

/** @param {RaceRecord} record @param {number} seat */
function racerChoice(record, seat) {
  if (record.standings.length < 2) return null;
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    go(`races/${record.id}?review=${target.value}`);
  // Made once, since there may be a thousand.
  const racers = screenState(`racers ${language}`, () =>
    namedRacers(record.standings).map((racer, _, all) =>
      h("option", { value: racer.seat }, `${racer.place}. ${nameInWords(racer, all)}`),
    ),
  );
  return h("select.field", { "aria-label": t("column.name"), value: seat, onchange }, racers);
}

/**
 * @param {Line} line
 * @param {number} step
 * @param {(step: number) => () => unknown} stepTo
 * @param {number} [losing] The number of the move that lost the deal.
 */
function moveList({ moves }, step, stepTo, losing) {
  const updated = (/** @type {Element} */ list) =>
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  const item = (/** @type {string} */ move, /** @type {number} */ at) => {
    const props = {
      onclick: stepTo(at),
      "aria-current": at === step,
      class: at + 1 === losing && "loss",
      tabindex: at === step ? 0 : -1,
    };
    return h("li", null, h("button", props, h("small", null, at + 1), moveName(move)));
  };
  return h("ol.moves", { updated, tabindex: 0, "aria-label": t("column.moves") }, moves.map(item));
}

/** @param {Review} review */
function stepper(review) {
  const lines = screenState("lines", () => linesOf(review));
  const at = screenState("step", () => ({ line: lines[0], step: lines[0].start }));
  const { line, step } = at;
  const count = line.moves.length;
  const next = line.moves[step];
  const stepTo = (/** @type {number} */ wanted) => () =>
    (at.step = Math.max(0, Math.min(wanted, count)));
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.metaKey) return;
    // Also on the choice of a line or a racer, which the up and down arrows still change.
    event.preventDefault();
    stepTo(at.step + by)();
  };
  const choose = (/** @type {Line} */ chosen) =>
    Object.assign(at, { line: chosen, step: chosen.start });
  const blamed = line.name === "played" ? blamedMove(review) : undefined;
  const fatal = blamed === step + 1;
  const cards = fatal ? review.mistake?.advice.cards : [];
  const marks = next ? marksFor({ move: next, cards }, fatal ? "mistake" : "move") : {};
  const button = (
    /** @type {"first" | "back" | "next" | "last"} */ name,
    /** @type {number} */ wanted,
  ) =>
    tool(name, t(`review.${name}`), stepTo(wanted), {
      "aria-disabled": wanted < step ? !step : step === count,
    });
  return {
    onkeydown,
    table: h(".felt", null, tableView(tableOfGame(line.positions[step]), { marks })),
    controls: [
      lines.length > 1 &&
        segments(
          t("review.line"),
          lines.map((each) => [each, t(`review.line.${each.name}`)]),
          line,
          choose,
        ),
      h(".stepper", null, [
        button("first", -1),
        button("back", step - 1),
        h("p.step", { role: "status", class: fatal && "loss" }, [
          h(
            "b",
            null,
            next
              ? moveName(next)
              : t(line.positions[step].status === "won" ? "review.cleared" : "review.end"),
          ),
          next && h("small", null, t("review.step", { number: step + 1, count })),
        ]),
        button("next", step + 1),
        button("last", count),
      ]),
      moveList(line, step, stepTo, blamed),
    ],
  };
}

/** @param {RaceRecord} record */
function noSuchRacer({ id, standings }) {
  return frame({ name: "message" }, [
    h(".panel.stack.centred", null, [
      h("h1", null, t("review.no_racer")),
      h(".row", null, [
        link(
          `races/${id}?review=${standings[0].seat}`,
          { class: "button primary" },
          t("review.winner"),
        ),
        link(`races/${id}`, { class: "button" }, t("replay")),
      ]),
    ]),
  ]);
}

/** @param {string} race @param {number} seat */
export function reviewScreen(race, seat) {
  const record = screenData("record", () => fetchRecord(race));
  if (!record.value) return awaitingRace(record);
  if (!record.value.racers.some((racer) => racer.seat === seat)) return noSuchRacer(record.value);
  const review = screenData("review", () => session.ask({ type: "get_review", race, seat }));
  const steps = review.value && stepper(review.value);
  const props = {
    onkeydown: steps?.onkeydown,
    tabindex: -1,
    mount: (/** @type {HTMLElement} */ element) => element.focus(),
  };
  return frame(
    { name: "review", title: t("review.title"), fills: true },
    h(".reviewing", props, [
      h(".stack.tight.findings", null, [
        h(".row.apart", null, h("h1", null, t("review.title")), racerChoice(record.value, seat)),
        review.value && findings(review.value),
      ]),
      steps?.table ?? h(".felt.centred", null, pending(review, t("review.working"))),
      h(".stack.tight.steps", null, steps?.controls),
      h(
        ".row.onward",
        null,
        link(`races/${race}`, { class: "button small" }, t("replay")),
        raceThisDeal(race),
      ),
    ]),
  );
}
