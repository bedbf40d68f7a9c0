// Playing by tap, drag and keyboard.

/** @import { Card, Move } from "../protocol.js" */
/** @import { OwnGame } from "../state/own-game.js" */
/** @import { TableInput } from "./table.js" */
import { isRemoval, pair, PYRAMID_SIZE, value } from "../game/game.js";
import { sound } from "../page/cues.js";
import { redraw } from "../page/dom.js";
import { announce } from "../page/notices.js";
import { cardName, t } from "../page/words.js";
import { drag } from "./dragging.js";
import { meaningOf } from "./keys.js";

/**
 * @typedef {object} Play A game, and where its moves go: to the server, or to the guided deal.
 * @property {OwnGame} own
 * @property {() => boolean} isLive Whether moves can be made now.
 * @property {(move: Move) => void} move Is given legal moves only.
 * @property {() => unknown} [hint]
 */

/** The later clicks of a double click on a card are dropped. */
const REPEAT_MS = 450;

/** What the table on the screen plays. @type {Play | null} */
let shown = null;
let lastClick = { at: -Infinity, x: 0, y: 0 };
let droppedAt = -Infinity;
let keyboardInUse = false;
/** Where the focus was among the playable cards, for when its card leaves. */
let focusIndex = 0;
let spokenPiles = "";

const livePlay = () => (shown?.isLive() ? shown : null);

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

/** Plays a move if it is legal, and otherwise has the table say why not. @param {Play} play @param {Move | null} move */
export function act(play, move) {
  const { own } = play;
  if (!move || !play.isLive()) return;
  if (!own.allows(move)) return sound("refuse");
  const before = own.game;
  play.move(move);
  if (own.game === before) return;
  sound(isRemoval(move) ? "remove" : "draw");
  if (!isRemoval(move)) return;
  const cards = move.split("+").map(cardName).join(", ");
  announce(t("race.removed", { cards, count: own.game.cleared }));
}

/** @param {Play} play @param {Card} card */
function tap(play, card) {
  act(play, play.own.tap(card));
  if (play.own.selected === card) sound("pick");
}

/** @param {MouseEvent} event */
function onclick(event) {
  const play = livePlay();
  if (!play || event.timeStamp - droppedAt < 50) return;
  const target = /** @type {Element} */ (event.target).closest("button");
  // A screen reader clicks without a pointer, and without keys that the page could hear.
  keyboardInUse = event.detail === 0;
  if (target?.classList.contains("stock")) return act(play, play.own.tapStock());
  const inPlace = Math.hypot(event.clientX - lastClick.x, event.clientY - lastClick.y) < 16;
  if (event.detail > 1 && inPlace && event.timeStamp - lastClick.at < REPEAT_MS) return;
  lastClick = { at: event.timeStamp, x: event.clientX, y: event.clientY };
  if (!target) play.own.putDown();
  else if (value(cardOf(target))) tap(play, cardOf(target));
}

/** @param {PointerEvent} event */
function onpointerdown(event) {
  keyboardInUse = false;
  droppedAt = -Infinity;
  const element = /** @type {Element} */ (event.target).closest("button");
  if (event.button || !element?.classList.contains("playable") || !livePlay()) return;
  drag(event, element, (over, near) => {
    droppedAt = performance.now();
    const play = livePlay();
    const card = cardOf(element);
    if (!play) return;
    const partners = over.map(cardOf);
    const fits = partners.find((other) => !play.own.game.refusal(pair(card, other)));
    if (near || value(card) === 13) tap(play, card);
    else if (partners.length) act(play, fits ? pair(card, fits) : `${card}+${partners[0]}`);
    redraw();
  });
}

/** @param {HTMLElement[]} among */
function focusNext(among, by = 1) {
  const at = among.findIndex((element) => element === document.activeElement);
  among.at(at < 0 ? 0 : (at + by) % among.length)?.focus();
}

/** @param {KeyboardEvent} event */
function playByKey(event) {
  const play = livePlay();
  const busy = !document.querySelector("button.stock") || document.querySelector("dialog");
  if (!play || busy || event.ctrlKey || event.metaKey || event.altKey) return;
  keyboardInUse = true;
  const { own } = play;
  const meaning = meaningOf(event);

  if (meaning === "back" || meaning === "on") focusNext(focusOrder(), meaning === "on" ? 1 : -1);
  else if (event.repeat) return event.key === "Enter" ? event.preventDefault() : undefined;
  else if (meaning === "draw") act(play, own.tapStock());
  else if (meaning === "undo") act(play, "undo");
  else if (meaning === "hint") play.hint?.();
  else if (meaning === "put down") own.putDown();
  else if (meaning) {
    // Which of two equal cards goes can decide the game, so that choice is left to the racer.
    const cards = own.game.playableCards().filter((card) => card[0] === meaning);
    if (cards.length === 1 || (cards.length && meaning === "K")) tap(play, cards[0]);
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

/** @param {Play} play @returns {TableInput} */
export function inputFor(play) {
  const { own } = (shown = play);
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

addEventListener("keydown", playByKey);
