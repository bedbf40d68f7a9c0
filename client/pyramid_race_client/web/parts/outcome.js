// How a race or a series came out.

/** @import { Named } from "../game/table.js" */
/** @import { Child } from "../page/dom.js" */
/** @import { Options, RatingChange, Results, Reveal, Series } from "../protocol.js" */
/** @import { Standing, TeamTotal, Total } from "../protocol.js" */
import { h } from "../page/dom.js";
import { clockTime, number, t } from "../page/words.js";
import { icon } from "./artwork.js";
import { figures } from "./controls.js";
import { nameInWords, nameOf, statusText, teamBadge, teamName } from "./wording.js";

/** @typedef {Named & {seat: number}} Entrant */

const NAMES_ON_A_STEP = 2;

/** @param {number} place */
export const medal = (place) =>
  h("span.medal", { class: place <= 3 && `place-${place}` }, number(place));

/** @param {Standing[]} standings @param {Entrant[]} racers */
export function headline(standings, racers = []) {
  const firsts = standings.filter(({ place }) => place === 1);
  if (!firsts[0]?.cleared) return t("results.nobody");
  return firsts.length > 1
    ? t("results.shared")
    : t("results.winner", { name: nameInWords(withTag(firsts[0], racers), racers) });
}

/** @param {RatingChange | undefined} change */
function ratingCell(change) {
  if (!change) return "–";
  const gain = change.after - change.before;
  return [
    `${change.after}${change.provisional ? "?" : ""} `,
    h("small", { class: gain < 0 ? "loss" : "gain" }, `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`),
  ];
}

/** A racer's name, with the tag and team that only the race knows. @param {Standing} standing @param {Entrant[]} racers */
export const withTag = (standing, racers) => ({
  ...racers.find(({ seat }) => seat === standing.seat),
  ...standing,
});

/**
 * Place, name, cards and time, with what else decides the order; or every figure, if `detailed`.
 * @param {Standing[]} standings
 * @param {object} known
 * @param {Entrant[]} [known.racers]
 * @param {number} [known.yourSeat]
 * @param {RatingChange[]} [known.ratings]
 * @param {Options["rank_by"]} [known.rankBy]
 * @param {Results["ending"]} [known.ending]
 * @param {boolean} [known.detailed]
 */
export function standingsTable(standings, known = {}) {
  const { racers = [], yourSeat, ratings = [], rankBy, ending, detailed } = known;
  // These figures are taken when a racer last cleared a card, so without one there are none.
  const taken = (/** @type {(standing: Standing) => Child} */ figure) => {
    return (/** @type {Standing} */ standing) => (standing.cleared ? figure(standing) : "–");
  };
  /** @type {Record<string, false | undefined | ((standing: Standing) => Child | Child[])>} */
  const all = {
    place: ({ place }) => (racers.length === 1 ? "–" : medal(place)),
    name: (standing) => nameOf(withTag(standing, racers), racers),
    cards: ({ cleared }) => h("b", null, cleared),
    status: detailed && (({ status }) => statusText(status, ending)),
    time: taken(({ time_ms }) => clockTime(time_ms, 2)),
    score: detailed && (({ score }) => number(score)),
    moves: (detailed || rankBy === "moves") && taken(({ moves }) => moves),
    penalty: detailed && (({ penalty }) => penalty),
    stock_left: (detailed || rankBy === "stock") && taken(({ stock_left }) => stock_left),
    credit:
      detailed &&
      standings.some(({ credit_ms }) => credit_ms > 0) &&
      taken(({ credit_ms }) => clockTime(credit_ms, 2)),
    rating:
      ratings.length > 0 &&
      (({ seat }) => ratingCell(ratings.find((change) => change.seat === seat))),
  };
  const columns = Object.entries(all).flatMap(([name, cell]) => (cell ? [{ name, cell }] : []));
  const headings = columns.map(({ name }) => t(`column.${name}`));
  const rows = standings.map((standing) => ({
    cells: columns.map(({ cell }) => cell(standing)),
    yours: standing.seat === yourSeat,
  }));
  return h(".standings", { class: detailed && "detailed" }, [
    figures(t("race.standings"), headings, rows),
    (detailed || standings.some(({ cleared, status }) => cleared && status !== "won")) &&
      h("p.note", null, t(detailed ? "results.figures_taken" : "results.time_taken")),
  ]);
}

/** @param {string} title @param {string} heading @param {(Total | TeamTotal)[]} totals @param {(total: any) => Child[]} name @param {unknown} yours */
function totalsTable(title, heading, totals, name, yours) {
  // After one round its column would only repeat the total.
  const byRound = (/** @type {(number | null)[]} */ scores) => (scores.length > 1 ? scores : []);
  const rounds = byRound(totals[0]?.scores ?? []).map((_, at) =>
    t("series.round_number", { round: at + 1 }),
  );
  const rows = totals.map((total) => ({
    cells: [
      medal(total.place),
      name(total),
      h("b", null, number(total.score)),
      ...byRound(total.scores).map((score) => (score === null ? "–" : number(score))),
    ],
    yours: total === yours,
  }));
  const headings = [t("column.place"), heading, t("column.total"), ...rounds];
  return h(".totals-table", null, figures(title, headings, rows));
}

/** @param {TeamTotal[]} teams @param {number | null} [yourTeam] */
export function teamsTable(teams, yourTeam) {
  const yours = teams.find(({ team }) => team === yourTeam);
  const name = (/** @type {TeamTotal} */ { team }) => [teamBadge(team)];
  return totalsTable(t("option.teams"), t("column.team"), teams, name, yours);
}

/** @param {Pick<Series, "totals">} series @param {string} [you] @param {Total[]} shown */
export function seriesTable({ totals }, you, shown = totals) {
  const name = (/** @type {Total} */ total) => {
    const round = total.out_after ?? null;
    const out = round ? t("knockout.out_after", { round }) : t("knockout.late");
    return [nameOf(total, totals), round !== null && h("small.badge", null, out)];
  };
  const yours = totals.find(({ player }) => player === you);
  return totalsTable(t("series.totals"), t("column.name"), shown, name, yours);
}

/**
 * The first three places. Those who share one stand on its step together.
 * @param {(Named & {place: number, figure: string})[]} rows In order of place.
 * @param {Named[]} everyone
 */
export function podium(rows, everyone = rows) {
  const steps = [1, 2, 3].flatMap((place) => {
    const here = rows.filter((row) => row.place === place);
    if (!here.length) return [];
    return h("li", { key: place, class: `step-${place}` }, [
      here.slice(0, NAMES_ON_A_STEP).map((row) => nameOf(row, everyone)),
      here.length > NAMES_ON_A_STEP && h("span.note", null, t("results.and_others")),
      h(".block", null, medal(place), h("small", null, here[0].figure)),
    ]);
  });
  return steps.length > 0 && h("ol.podium", { "aria-label": t("results.podium") }, steps);
}

/** @param {TeamTotal[]} teams */
export function teamPodium(teams) {
  const scorers = teams.filter(({ score }) => score);
  return podium(
    scorers.map(({ team, place, score }) => ({
      name: teamName(team),
      place,
      figure: number(score),
    })),
  );
}

/** @param {string} commitment @param {Omit<Reveal, "type" | "race"> | null} reveal @param {boolean} fair */
export function proof(commitment, reveal, fair) {
  const facts = {
    "proof.commitment": commitment,
    "proof.salt": reveal?.salt,
    "option.seed": reveal?.seed,
    "option.deck": reveal?.deck.join(" "),
  };
  const verdict = reveal ? (fair ? "ok" : "bad") : "sealed";
  return h("details.proof", { class: verdict }, [
    h(
      "summary",
      null,
      icon(fair ? "shield" : reveal ? "spent" : "day"),
      t(`commitment.${verdict}`),
    ),
    h("p.note", null, t("proof.how")),
    h(
      "dl",
      null,
      Object.entries(facts).map(([key, fact]) =>
        fact ? [h("dt", null, t(key)), h("dd.copyable", null, fact)] : [],
      ),
    ),
  ]);
}
