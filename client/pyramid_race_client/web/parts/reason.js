// What a review says of a game, in words.

/** @import { Review } from "../protocol.js" */
import { moveName, t } from "../page/words.js";
import { adviceText } from "./wording.js";

/** Why the game ended as it did, in one sentence. @param {Review} review */
export function reasonOf({ mistake, turning_point: turn, outcome, winnable, moves }) {
  if (mistake) {
    return t("review.mistake_at", { number: mistake.number, reason: adviceText(mistake.advice) });
  }
  if (turn) return t("review.lost", { number: turn.number, move: moveName(turn.move) });
  const undecided = outcome === "unknown" && winnable === null;
  return t(undecided ? "review.undecided" : `review.${outcome}`, { count: moves.length });
}
