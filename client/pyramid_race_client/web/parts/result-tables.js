// The tables on a results screen: the race's standings, and the totals of its series.

/** @import { Results, Series, Standing } from "../protocol.js" */
/** @import { RaceState, RoomState } from "../state/room.js" */
import { goalSize } from "../game/game.js";
import { screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/words.js";
import { chart } from "./chart.js";
import { button, link, panel } from "./controls.js";
import { isOver, seriesOf } from "./next-race.js";
import { seriesTable, standingsTable } from "./outcome.js";
import { ownGameNote } from "./own-game-note.js";
import { findButton } from "./people.js";

const SMALL_LINK = { class: "button small" };
const LEADERS = 5;

/**
 * The leaders and the viewer, and a button for the rest, so that no table pushes the next far down.
 * @template T
 * @param {string} table
 * @param {T[]} all
 * @param {(row: T) => boolean} isYours
 */
function shortened(table, all, isYours) {
  const shown = screenState(`rows of ${table}`, () => ({ whole: false }));
  if (shown.whole || all.length <= 2 * LEADERS) return { rows: all, more: null };
  return {
    rows: all.filter((row, at) => at < LEADERS || isYours(row)),
    more: button(t("results.show_more"), () => (shown.whole = true), { class: "small" }),
  };
}

/** The way to the names that an excerpt leaves out. @param {RoomState} room @param {number | null} [count] Set in an excerpt. */
function everyone(room, count) {
  // Once the room is back in its lobby, its table lists the seats, and the report has the places.
  return Boolean(count) && room.info.phase === "results" && findButton(room);
}

/** @param {RoomState} room @param {RaceState} race @param {Results} results @param {Standing} [yours] */
export function racePanel(room, race, results, yours) {
  const { info, ratings } = race;
  const { standings, ending } = results;
  const series = seriesOf(room);
  const shown = screenState("results", () => ({ detailed: false }));
  const { detailed } = shown;
  const { racers, options } = info;
  const yourSeat = yours?.seat;
  const replay = `races/${info.id}`;
  const title =
    series &&
    t(isOver(series) ? "series.last_round" : "series.round_number", { round: info.round });
  const known = { racers, yourSeat, ratings, rankBy: options.rank_by, ending, detailed };
  const { rows, more } = shortened("race", standings, (standing) => standing === yours);
  return panel(".round", title, [
    series && isOver(series) && ownGameNote(race, yours),
    standingsTable(rows, known),
    detailed && h("h3", null, t("results.chart")),
    detailed && chart(results, goalSize(options), yourSeat, racers),
    detailed && info.chosen_deal && h("p.note", null, t(`chosen_deal.${info.chosen_deal}`)),
    h(".row", null, [
      more,
      button(t("results.details"), () => (shown.detailed = !detailed), {
        class: "small",
        "aria-pressed": detailed,
      }),
      results.record &&
        link(`${replay}?review=${yourSeat ?? standings[0].seat}`, SMALL_LINK, t("review.title")),
      results.record && link(replay, SMALL_LINK, t("replay")),
      !series && everyone(room, info.count),
    ]),
  ]);
}

/** @param {RoomState} room @param {Series} series */
export function totalsPanel(room, series) {
  const { totals, played, rounds } = series;
  const you = session.player?.id;
  const { rows, more } = shortened("series", totals, ({ player }) => player === you);
  return panel(".series", t("series.after", { played, rounds }), [
    seriesTable(series, you, rows),
    h(".row.tools-row", null, more, everyone(room, series.count)),
  ]);
}
