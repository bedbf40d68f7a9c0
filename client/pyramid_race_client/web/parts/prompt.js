// What the table has to tell its racer: the pairs, why a tap did nothing, and the coach's advice.

/** @import { Child } from "../page/dom.js" */
/** @import { OwnGame, Slip } from "../state/own-game.js" */
/** @import { Marks } from "./table.js" */
import { value } from "../game/game.js";
import { h, redrawIn } from "../page/dom.js";
import { t } from "../page/words.js";
import { marksFor } from "./table.js";
import { adviceText } from "./wording.js";

/** @typedef {{kind: "slip" | "hint" | "warning", text: string, marks: Marks}} Prompt */

/** @param {Slip} slip */
function slipText({ code, cards: [first, second] }) {
  if (code !== "not_13") return t(`error.${code}`);
  const [one, other] = [value(first), value(second)];
  return `${t("pairs.sum", { one, other, sum: one + other })} ${t(`pairs.needs.${first[0]}`)}`;
}

/** The one thing to say now, and the cards that it is about. @param {OwnGame} own @returns {Prompt | null} */
export function promptOf(own) {
  const { slip, hint, warning } = own;
  if (slip) {
    redrawIn(slip.until - own.now());
    const marks = Object.fromEntries(slip.cards.map((card) => [card, "reason"]));
    return { kind: "slip", text: slipText(slip), marks: /** @type {Marks} */ (marks) };
  }
  if (hint?.advice)
    return { kind: "hint", text: adviceText(hint.advice), marks: marksFor(hint.advice) };
  if (warning)
    return { kind: "warning", text: adviceText(warning), marks: marksFor(warning, "mistake") };
  return hint && { kind: "warning", text: adviceText(null), marks: {} };
}

/** @param {Prompt | null} prompt @param {...Child} actions */
export function promptView(prompt, ...actions) {
  return h(
    ".prompts",
    { role: "status" },
    prompt &&
      h(".prompt", { key: prompt.text, class: prompt.kind }, h("p", null, prompt.text), actions),
  );
}
