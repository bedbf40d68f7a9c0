// A guided deal of six cards, which teaches the game in five moves. It needs no server.

/** @import { Play } from "../parts/input.js" */
import { Game, HIDDEN, isRemoval, PYRAMID_SIZE } from "../game/game.js";
import { tableOfGame } from "../game/table.js";
import { screenState } from "../page/app.js";
import { sound } from "../page/cues.js";
import { h } from "../page/dom.js";
import { useStyles } from "../page/lazy.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { confetti } from "../parts/artwork.js";
import { button } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { pairsChart } from "../parts/how-to-play.js";
import { inputFor } from "../parts/input.js";
import { promptOf, promptView } from "../parts/prompt.js";
import { marksFor, tableView } from "../parts/table.js";
import { PRESETS } from "../protocol.js";
import { OwnGame } from "../state/own-game.js";

useStyles("guide");

const PYRAMID = ["Qs", "9c", "4d", "6h", "7c", "Kd"];
const STOCK = ["Ah", "5s", "2d"];
const STEPS = [
  { name: "pair", move: "7c+6h" },
  { name: "king", move: "Kd" },
  { name: "free", move: "9c+4d" },
  { name: "draw", move: "draw" },
  { name: "waste", move: "Qs+Ah" },
];

/** The top three rows of a pyramid and a short stock: every other place counts as removed. */
function smallDeal() {
  const deck = [...PYRAMID, ...Array(PYRAMID_SIZE - PYRAMID.length).fill(HIDDEN), ...STOCK];
  const game = new Game(deck, PRESETS.beginner);
  game.removed = game.deck.flatMap((card, place) => (card === HIDDEN ? [place] : []));
  return game;
}

/** @returns {Play} */
function guidedPlay() {
  const own = OwnGame.offline(smallDeal());
  return {
    own,
    isLive: () => own.game.moves < STEPS.length,
    move(move) {
      const step = STEPS[own.game.moves];
      if (move !== step.move) {
        own.putDown();
        return own.explain(isRemoval(step.move) ? "guide_cards" : "guide_stock");
      }
      own.play(move);
      if (own.game.status !== "won") return;
      saved.taught = true;
      sound("won");
    },
  };
}

/** @param {(finished: boolean) => unknown} onDone Called when the guide is skipped, or left at its end. */
export function guideScreen(onDone) {
  const state = screenState("guided deal", () => ({ play: guidedPlay() }));
  const { own } = state.play;
  const step = STEPS.at(own.game.moves);
  const leave = () => {
    saved.taught = true;
    state.play = guidedPlay();
    onDone(!step);
  };
  const table = tableOfGame(own.game);
  const foundation = table.foundation?.filter(({ card }) => card !== HIDDEN) ?? [];
  const prompt = promptOf(own);
  const marks = { ...prompt?.marks, ...(step && marksFor(step)) };
  const name = step?.name ?? "done";
  return frame({ name: "guide", title: t("guide"), fills: true }, [
    h(".lesson", { role: "status" }, [
      h("h1", null, t(`guide.${name}`)),
      h("p", null, t(`guide.${name}.how`)),
    ]),
    h(".felt", null, [
      tableView(
        { ...table, foundation, redealsLeft: null },
        { input: inputFor(state.play), marks },
      ),
      promptView(prompt),
      !step && confetti(),
    ]),
    h(".stack.tight.footer", null, [
      pairsChart(own.selected),
      h(".row.apart", null, [
        h(
          "p.note",
          null,
          step && t("guide.step", { number: own.game.moves + 1, count: STEPS.length }),
        ),
        step
          ? button(t("guide.skip"), leave, { key: "skip", class: "small" })
          : button(t("guide.leave"), leave, { key: "leave", class: "primary" }),
      ]),
    ]),
  ]);
}
