// What results say of the viewer's own game: why it was lost, or that it is their best.

/** @import { Standing } from "../protocol.js" */
/** @import { RaceState } from "../state/room.js" */
import { screenData, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/words.js";
import { link } from "./controls.js";
import { reasonOf } from "./reason.js";

/** More than the server takes over a review, so that a crowd's questions do not pile up. */
const SPREAD_MS_A_RACER = 20;

/**
 * Every page gets the results at once, so each asks at a random moment, unless its race is gone.
 * @template T
 * @param {RaceState} race
 * @param {string} key
 * @param {() => Promise<T>} ask
 */
function askInTurn(race, key, ask) {
  return screenData(`${key} ${race.info.id}`, async () => {
    await new Promise((due) => setTimeout(due, Math.random() * race.count * SPREAD_MS_A_RACER));
    return session.room?.race === race ? ask() : null;
  });
}

/** With the way to see it on the cards. @param {RaceState} race @param {number} seat */
function lossReason(race, seat) {
  const { id } = race.info;
  const review = askInTurn(race, "review", () =>
    session.ask({ type: "get_review", race: id, seat }),
  );
  const text = review.value
    ? reasonOf(review.value)
    : t(review.error ? "results.why" : "review.working");
  return h(".reason", null, [
    h("p", { role: "status", class: !review.value && "note" }, text),
    link(`races/${id}?review=${seat}`, { class: "button small" }, t("results.show_me")),
  ]);
}

/** @param {RaceState} race */
function personalBest(race) {
  const profile = askInTurn(race, "profile", () => session.ask({ type: "get_profile" })).value;
  const best = profile?.bests?.some((each) => each.race === race.info.id);
  const text = best && t(profile?.wins === 1 ? "results.first_win" : "results.best");
  return h("p.best", { role: "status" }, text);
}

/** @param {RaceState} race @param {Standing} [yours] */
export function ownGameNote(race, yours) {
  const { results, own, info } = race;
  if (!yours || !own?.game.moves) return null;
  if (results?.too_fast?.includes(yours.seat)) return h("p.caution", null, t("results.too_fast"));
  const won = yours.status === "won";
  if (results?.record) return won ? personalBest(race) : lossReason(race, yours.seat);
  return info.daily && !won && h("p.note", null, t("results.review_tomorrow"));
}
