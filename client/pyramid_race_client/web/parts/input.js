// Playing by tap, drag and keyboard.

/** @import { Card } from "../protocol.js" */
/** @import { Intent, OwnGame } from "../state/own-game.js" */
/** @import { TableInput } from "./table.js" */
import { pair, PYRAMID_SIZE, RANKS, value } from "../game/game.js";
import { session } from "../page/app.js";
import { sound } from "../page/cues.js";
import { redraw } from "../page/dom.js";
import { announce, notify } from "../page/notices.js";
import { cardName, t } from "../page/words.js";
import { drag } from "./dragging.js";

// The later clicks of a double click are dropped. Draws may follow each other sooner, since
// racers go through the stock in a rhythm.
const REPEAT_MS = 450;
const REPEATED_DRAW_MS = 170;

let lastClick = { at: -Infinity, x: 0, y: 0 };
let droppedAt = -Infinity;
let keyboardInUse = false;
/** Where the focus was among the playable cards, for when its card leaves. */
let focusIndex = 0;
let spokenPiles = "";

/** The game, while moves can be made in it. */
function liveGame() {
  const { own, clock } = session.room?.race ?? {};
  return own?.status === "racing" && clock && !clock.paused && !clock.waitMs ? own : null;
}

/** The playable cards from left to right, then the stock. */
function focusOrder() {
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const pyramid = all(".playable.in-pyramid").sort(
    (a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x,
  );
  return [
    ...pyramid,
    ...all("button.stock"),
    ...all(".playable.in-stock"),
    ...all(".playable.in-waste"),
  ];
}

/** @param {HTMLElement} element @returns {Card} */
const cardOf = (element) => element.dataset.card ?? "";

/** @param {OwnGame} own @param {Intent} intent */
function act(own, { move, refusal }) {
  const reason = move ? own.game.refusal(move) : refusal;
  if (reason) {
    sound("refuse");
    notify(t(`error.${reason}`), 1500);
  } else if (move) {
    const before = own.game.removed.length;
    session.play(move);
    const removal = own.game.removed.length > before;
    sound(removal ? "remove" : "draw");
    if (removal)
      announce(
        t("race.removed", {
          cards: move.split("+").map(cardName).join(", "),
          count: own.game.cleared,
        }),
      );
  }
  redraw();
}

/** @param {OwnGame} own @param {Card} card */
function tap(own, card) {
  act(own, own.tap(card));
  if (own.selected === card) sound("pick");
}

export function undo() {
  const own = liveGame();
  if (own) act(own, { move: "undo" });
}

/** @param {MouseEvent} event */
function onclick(event) {
  const own = liveGame();
  if (!own || event.timeStamp - droppedAt < 50) return;
  const target = /** @type {Element} */ (event.target).closest("button");
  const onStock = target?.classList.contains("stock");
  const patience = onStock && own.game.stockPlaces.length ? REPEATED_DRAW_MS : REPEAT_MS;
  const inPlace = Math.hypot(event.clientX - lastClick.x, event.clientY - lastClick.y) < 16;
  if (event.detail > 1 && inPlace && event.timeStamp - lastClick.at < patience) return;
  // A screen reader clicks without a pointer, and without keys that the page could hear.
  keyboardInUse = event.detail === 0;
  lastClick = { at: event.timeStamp, x: event.clientX, y: event.clientY };
  if (onStock) act(own, own.tapStock());
  else if (!target) own.selected = null;
  else if (value(cardOf(target))) tap(own, cardOf(target));
}

/** @param {PointerEvent} event */
function onpointerdown(event) {
  keyboardInUse = false;
  droppedAt = -Infinity;
  const element = /** @type {Element} */ (event.target).closest("button");
  if (event.button || !element?.classList.contains("playable") || !liveGame()) return;
  drag(event, element, (over, near) => {
    droppedAt = performance.now();
    const own = liveGame();
    const card = cardOf(element);
    if (!own) return;
    if (near || value(card) === 13) return tap(own, card);
    const moves = over.map((other) => pair(card, cardOf(other)));
    act(own, { move: moves.find((move) => !own.game.refusal(move)) ?? moves[0] });
  });
}

/** @param {KeyboardEvent} event */
export function playByKey(event) {
  const own = liveGame();
  const busy = !document.querySelector("button.stock") || document.querySelector("dialog");
  if (!own || busy || event.ctrlKey || event.metaKey || event.altKey) return;
  keyboardInUse = true;
  const key = event.key.toUpperCase();
  const rank = { 1: "A", 0: "T" }[key] ?? key;
  const step = { ARROWLEFT: -1, ARROWUP: -1, ARROWRIGHT: 1, ARROWDOWN: 1 }[key];
  const focusNext = (/** @type {HTMLElement[]} */ among, by = 1) => {
    const at = among.findIndex((element) => element === document.activeElement);
    among.at(at < 0 ? 0 : (at + by) % among.length)?.focus();
  };

  if (step) focusNext(focusOrder(), step);
  else if (event.repeat) return event.key === "Enter" ? event.preventDefault() : undefined;
  else if (key === "D") act(own, own.tapStock());
  else if (key === "U") undo();
  else if (key === "ESCAPE") own.selected = null;
  else if (rank.length === 1 && RANKS.includes(rank)) {
    // Which of two equal cards goes can decide the game, so that choice is left to the racer.
    const cards = own.game.playableCards().filter((card) => card[0] === rank);
    if (cards.length === 1 || (cards.length && rank === "K")) tap(own, cards[0]);
    else focusNext(focusOrder().filter((element) => cards.includes(cardOf(element))));
  } else return;
  event.preventDefault();
  redraw();
}

/** Keeps the focus on the table when its card goes, and says what a draw has turned. @param {OwnGame} own */
function afterDrawing({ game }) {
  if (keyboardInUse) {
    const active = document.activeElement;
    const all = focusOrder();
    const at = all.findIndex((element) => element === active);
    if (at >= 0) focusIndex = at;
    else if (active?.matches("body, main, .card"))
      all[Math.min(focusIndex, all.length - 1)]?.focus();
  }
  if (game.awaitsCard) return;
  const piles = `${game.cursor}/${game.redealsUsed}`;
  if (piles !== spokenPiles && game.moves) {
    const free = game.playableCards().filter((card) => game.deck.indexOf(card) >= PYRAMID_SIZE);
    announce(free.length ? free.map(cardName).join(", ") : t("error.waste_empty"));
  }
  spokenPiles = piles;
}

/** @param {OwnGame} own @returns {TableInput} */
export function inputFor(own) {
  return {
    playable: own.game.playableCards(),
    selected: own.selected,
    props: {
      onclick,
      onpointerdown,
      updated: () => afterDrawing(own),
      "data-moves": own.game.moves,
    },
  };
}
