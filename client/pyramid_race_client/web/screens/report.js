// The lasting results of a series or a single race.

/** @import { Report, ReportLine } from "../protocol.js" */
import { clearedIn } from "../game/standings.js";
import { screenData, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { clockTime, date, number, t } from "../page/words.js";
import { link, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import {
  awaitingTable,
  exportButtons,
  fetchTable,
  figureOrDash,
  searchableTable,
} from "../parts/kept-table.js";
import { medal, podium, teamPodium, teamsTable } from "../parts/outcome.js";
import { presetName } from "../parts/presets.js";
import { nameInWords, nameOf } from "../parts/wording.js";

/** @param {Report} report */
function facts({ finished_at, rules, standings, races, rounds, format, host }) {
  const played = races.length < rounds && t("series.after", { played: races.length, rounds });
  return [
    date(finished_at),
    presetName(rules),
    t("report.racers", { count: standings.length }),
    rounds > 1 && (played || t("report.rounds", { count: rounds })),
    format === "knockout" && t("option.format.knockout"),
    host && t("report.host", { name: host }),
  ];
}

/** @param {Report} report */
function topThree({ standings, rounds, teams }) {
  if (teams.length) return teamPodium(teams);
  const figure = (/** @type {number} */ total) =>
    rounds > 1 ? number(total) : t("report.cards", { count: clearedIn(total) });
  const scorers = standings.filter(({ total }) => total > 0);
  // The others are passed too, since a namesake among them calls for a tag.
  return podium(
    scorers.map((line) => ({ ...line, figure: line.place > 3 ? "" : figure(line.total) })),
  );
}

/** @param {ReportLine} line */
function knockedOut({ out_after: round }) {
  if (round === null) return null;
  return h("small.badge", null, round ? t("knockout.out_after", { round }) : t("knockout.late"));
}

/** @param {Report} report */
function totals({ standings, races, rounds }) {
  const single = rounds === 1;
  const columns = single
    ? ["place", "name", "score", "cleared", "time"]
    : ["place", "name", "total"];
  const headings = [
    ...columns.map((column) => t(`column.${column}`)),
    ...(single ? [] : races.map((_, at) => t("series.round_number", { round: at + 1 }))),
  ];
  const details = (/** @type {ReportLine} */ { total, time_ms, scores }) =>
    single ? [clearedIn(total), total ? clockTime(time_ms, 2) : "–"] : scores.map(figureOrDash);
  return searchableTable(
    t("race.standings"),
    headings,
    standings,
    (line, namesakes) => [
      medal(line.place),
      [nameOf(line, namesakes), knockedOut(line)],
      h("b", null, number(line.total)),
      ...details(line),
    ],
    ({ name, tag }) => tag === session.player?.tag && name === session.player.name,
  );
}

/** @param {string | null} race */
const replayLink = (race) =>
  race
    ? link(`races/${race}`, { class: "button small unprinted" }, t("replay"))
    : h("small.note.unprinted", null, t("report.no_replay"));

/** @param {Report} report @param {number} at */
function round({ standings, races }, at) {
  const raced = standings.filter(({ scores }) => scores[at] !== null);
  const best = Math.max(0, ...raced.map(({ scores }) => scores[at] ?? 0));
  const firsts = raced.filter(({ scores }) => scores[at] === best);
  const summary = [
    t("report.racers", { count: raced.length }),
    best > 0 &&
      (firsts.length > 1
        ? t("report.best_shared", { count: firsts.length })
        : t("report.best", { name: nameInWords(firsts[0], standings) })),
  ];
  return h("li", null, [
    h("div", null, [
      h("h3", null, t("series.round_number", { round: at + 1 })),
      h("p.note", null, summary.filter(Boolean).join(" · ")),
    ]),
    replayLink(races[at]),
  ]);
}

/** @param {string} id */
export function reportScreen(id) {
  const state = screenData(
    "report",
    () => /** @type {Promise<Report>} */ (fetchTable(`reports/${id}.json`, "no_such_report")),
  );
  const report = state.value;
  if (!report) return awaitingTable(state);
  const { races, rounds, teams, club } = report;
  const title = report.title ?? t(rounds > 1 ? "report.series" : "report.race");
  return frame({ name: "kept", title }, [
    h("header.stack.tight", null, [
      h("h1", null, h("bdi", null, title)),
      h("p.note", null, facts(report).filter(Boolean).join(" · ")),
      h(".row.apart", null, [
        exportButtons(`reports/${id}`),
        h(".row.unprinted", null, [
          club && link(`clubs/${club}`, { class: "button small" }, t("club.table")),
          rounds === 1 && replayLink(races[0]),
        ]),
      ]),
    ]),
    topThree(report),
    teams.length > 0 && panel("", t("option.teams"), teamsTable(teams)),
    panel("", t("race.standings"), totals(report)),
    rounds > 1 &&
      panel(
        "",
        t("report.each_round"),
        h(
          "ol.item-list",
          null,
          races.map((_, at) => round(report, at)),
        ),
      ),
  ]);
}
