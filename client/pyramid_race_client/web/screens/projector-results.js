// Results on a big screen: the series first, if there is one, and everyone's place in it.

/** @import { Results, Row, Series } from "../protocol.js" */
/** @import { Line } from "../parts/name-board.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { h } from "../page/dom.js";
import { clockTime, number, t } from "../page/words.js";
import { confetti } from "../parts/artwork.js";
import { nameBoard } from "../parts/name-board.js";
import { isOver, nextRound, seriesOf } from "../parts/next-race.js";
import { headline, medal, podium, withTag } from "../parts/outcome.js";
import { joinLine, projected, tableRows, teamStrip } from "../parts/projected.js";
import { outcomePodium, outcomeTitle } from "./results.js";

/** @typedef {Line & Pick<Row, "place" | "total" | "cleared" | "time_ms" | "status">} Finisher */

/** @param {Series} series @param {string} key */
function seriesBoard(series, key) {
  const { totals, count = null, played } = series;
  /** In the end all but one are out of a knockout, and their places say so. @param {Finisher} line */
  const marked = (line) => (isOver(series) ? { ...line, out: false } : line);
  const whole = totals.map((total) =>
    marked({ ...total, total: total.score, out: typeof total.out_after === "number" }),
  );
  const some = async (/** @type {number} */ start, /** @type {number} */ size) =>
    (await tableRows(true)(start, size)).map(marked);
  const list = {
    key: `${key} after ${played}`,
    label: t("series.totals"),
    count: count ?? totals.length,
    lines: count && count > totals.length ? some : whole,
    ems: 18,
  };
  return nameBoard(list, ({ place, total, out }) => ({
    before: medal(place),
    after: [h("b.figure", null, number(total ?? 0))],
    marks: [out && "away"],
  }));
}

/** @param {RaceState} race @param {Results} results */
function raceBoard({ info: { id, racers }, count }, { standings }) {
  const whole = standings.map((standing) => ({
    player: String(standing.seat),
    ...withTag(standing, racers),
  }));
  const lines = count > standings.length ? tableRows(true) : whole;
  const list = { key: `${id} over`, label: t("race.standings"), count, lines, ems: 19 };
  return nameBoard(list, (/** @type {Finisher} */ { place, cleared = 0, time_ms }) => ({
    before: medal(place),
    after: [
      cleared > 0 && h("span.time", null, clockTime(time_ms ?? 0, 2)),
      h("b.figure", null, cleared),
    ],
  }));
}

/** Those who lead a series that is not over. @param {Series} series */
const leaders = ({ totals }) =>
  podium(
    totals.filter(({ score }) => score).map((it) => ({ ...it, figure: number(it.score) })),
    totals,
  );

/** @param {RoomState} room @param {RaceState} race @param {Results} results */
export function projectedResults(room, race, results) {
  const series = seriesOf(room);
  const goesOn = series && !isOver(series);
  const teams = (series ?? results.series)?.teams ?? [];
  const teamTotals = teams.map(({ team, score }) => ({ team, figure: score }));
  const top = goesOn ? teams.length <= 4 && leaders(series) : outcomePodium(room, race, results);
  const progress = series && { played: series.played, rounds: series.rounds };
  const round = series && [
    h(
      "h2",
      null,
      t(goesOn ? "series.round_number" : "series.last_round", { round: series.played }),
    ),
    h("p", null, headline(results.standings, race.info.racers)),
  ];
  const caption = [
    t(series ? "series.totals" : "projector.race_table"),
    goesOn && series.still_in && t("projector.still_in", { count: number(series.still_in) }),
  ];
  const title = room.info.title && h("p.event-title", null, h("bdi", null, room.info.title));
  return projected(room, { name: "finished", middle: title, foot: [goesOn && joinLine(room)] }, [
    h("h1", null, goesOn && progress ? t("series.after", progress) : outcomeTitle(room, results)),
    h("section.honours", { key: race.info.id }, [
      top,
      // The last podium of teams has three steps, and there may be more teams.
      (goesOn || teams.length > 3) && teamStrip(teamTotals, t("race.team_scores")),
      round && h(".last-round", null, round),
      nextRound(room),
      !goesOn && top && confetti(),
    ]),
    h("section.everyone", null, [
      h("h2", null, caption.filter(Boolean).join(" · ")),
      series ? seriesBoard(series, race.info.id) : raceBoard(race, results),
    ]),
  ]);
}
