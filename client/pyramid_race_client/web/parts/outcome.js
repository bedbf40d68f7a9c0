// How a race or a series came out.

/** @import { Named } from "../game/table.js" */
/** @import { RatingChange, Reveal, Series, Standing } from "../protocol.js" */
import { h } from "../page/dom.js";
import { clockTime, number, t } from "../page/words.js";
import { icon } from "./artwork.js";
import { figures, nameOf, nameText, panel } from "./controls.js";

/** @param {number} place */
export const medal = (place) => h("span.medal", { class: place <= 3 && `place-${place}` }, place);

/** @param {Standing[]} standings */
export function headline(standings) {
  const firsts = standings.filter(({ place }) => place === 1);
  if (!firsts[0]?.cleared) return t("results.nobody");
  return firsts.length > 1
    ? t("results.shared")
    : t("results.winner", { name: nameText(firsts[0]) });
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

/**
 * @param {Standing[]} standings
 * @param {{racers?: (Named & {seat: number})[], yourSeat?: number, ratings?: RatingChange[]}} known
 */
export function standingsTable(standings, { racers = [], yourSeat, ratings = [] } = {}) {
  const credited = standings.some(({ credit_ms }) => credit_ms > 0);
  const columns = [
    "place",
    "name",
    "score",
    "status",
    "cleared",
    "time",
    "moves",
    "penalty",
    "stock_left",
  ];
  if (credited) columns.push("credit");
  if (ratings.length) columns.push("rating");
  const rows = standings.map((standing) => {
    const { seat } = standing;
    const cells = [
      medal(standing.place),
      nameOf({ ...standing, tag: racers.find((racer) => racer.seat === seat)?.tag }, racers),
      h("b", null, number(standing.score)),
      t(`status.${standing.status}`),
      standing.cleared,
      clockTime(standing.time_ms, 2),
      standing.moves,
      standing.penalty,
      standing.stock_left,
      ...(credited ? [clockTime(standing.credit_ms, 2)] : []),
      ...(ratings.length ? [ratingCell(ratings.find((change) => change.seat === seat))] : []),
    ];
    return { cells, yours: seat === yourSeat };
  });
  return h(
    ".standings",
    null,
    figures(
      t("race.standings"),
      columns.map((column) => t(`column.${column}`)),
      rows,
    ),
  );
}

/** @param {Series} series @param {string | undefined} you */
export function seriesPanel({ totals, played, rounds }, you) {
  const numbers = Array.from({ length: played }, (_, at) =>
    t("series.round_number", { round: at + 1 }),
  );
  const rows = totals.map((total) => ({
    cells: [
      medal(total.place),
      nameOf(total),
      h("b", null, number(total.score)),
      ...total.scores.map((score) => (score === null ? "–" : number(score))),
    ],
    yours: total.player === you,
  }));
  const title = t("series.after", { played, rounds });
  return panel(
    ".series",
    title,
    figures(title, [t("column.place"), t("column.name"), t("column.total"), ...numbers], rows),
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
