// The rules in three pictures, and the keys.

/** @import { Child } from "../page/dom.js" */
/** @import { Card } from "../protocol.js" */
import { HIDDEN } from "../game/game.js";
import { h } from "../page/dom.js";
import { t } from "../page/words.js";
import { face, icon } from "./artwork.js";

/** @param {string} card */
const sample = (card, state = "") => h(".sample", { class: state }, face(card));

/** @param {string} kind @param {Child[]} picture @param {string[]} keys */
function lesson(kind, picture, ...keys) {
  return h("li", null, [
    h(".picture", { class: kind, "aria-hidden": true }, picture),
    h(
      "p",
      null,
      h("strong", null, t(keys[0])),
      " ",
      keys.slice(1).map((key) => `${t(key)} `),
    ),
  ]);
}

/** The ranks that make 13, with those of a picked card standing out. @param {Card | null} picked */
export function pairsChart(picked = null) {
  const pairView = (/** @type {string} */ ranks) =>
    h(
      "li",
      { class: picked && ranks.includes(picked[0]) && "picked" },
      [...ranks].join("+").replace("T", "10"),
    );
  const pairs = ["AQ", "2J", "3T", "49", "58", "67", "K"].map(pairView);
  return h("ul.pairs", { "aria-label": t("pairs") }, pairs, h("li.thirteen", null, "= 13"));
}

export function lessons() {
  return h("ol.lessons", null, [
    lesson("sum", [sample("8s"), "+", sample("5h"), "= 13"], "howto.pairs", "howto.values"),
    lesson(
      "heap",
      [sample("Qd", "covered"), sample("4c"), sample("Kh")],
      "howto.free",
      "howto.hands",
    ),
    lesson("sum", [sample(HIDDEN), icon("send"), sample("9d")], "howto.draw", "howto.redeal"),
  ]);
}

export function howToPlay() {
  const keys = {
    "A 2…9 0 J Q K": "rank",
    "← → Enter": "arrows",
    D: "draw",
    U: "undo",
    H: "hint",
    Esc: "escape",
  };
  return [
    lessons(),
    pairsChart(),
    h("p", null, t("howto.race")),
    h(
      "dl.keys",
      null,
      Object.entries(keys).map(([names, does]) => [
        h(
          "dt",
          null,
          names.split(" ").map((name) => h("kbd", null, name)),
        ),
        h("dd", null, t(`keys.${does}`)),
      ]),
    ),
  ];
}
