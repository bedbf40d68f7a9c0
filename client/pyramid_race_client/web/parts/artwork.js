// Card faces and icons. Ranks are strokes rather than type, so a card looks the same everywhere.

/** @import { View } from "../page/dom.js" */
/** @import { Card } from "../protocol.js" */
import { HIDDEN, SPOTS, value } from "../game/game.js";
import { h } from "../page/dom.js";

/** Each fills a box 20 wide and 30 high; the ten is wider. @type {Record<string, string>} */
const RANKS = {
  A: "M0 30 10.5 0 21 30M4 20.5h13",
  2: "M2 7C3-2.5 18-2.5 18 8c0 7-9 13-16 22h17",
  3: "M2.5 4.5C6-2 17-1.5 17 7c0 5-4 7-8.5 7 5 0 9.5 2 9.5 8 0 10-13.5 10.5-16.5 3",
  4: "M15 30V0L0 21.5h20",
  5: "M17 0H4.5L3 14c6-5 15-2.5 15 6.5 0 11.5-13 12-16 5",
  6: "M16 2C9-3 1.5 2 1.5 17c0 17.5 17 16.5 17 3.5C18.5 9 4 9 1.7 19",
  7: "M1.5 0h17C13 9 9 19 7.5 30",
  8: "M10 14C.5 14 .5-.3 10-.3S19.5 14 10 14C-1.5 14-1.5 30.3 10 30.3S21.5 14 10 14",
  9: "M4 28c7 5 14.5 0 14.5-15 0-17.5-17-16.5-17-3.5C1.5 21 16 21 18.3 11",
  T: "M-1 4.5 4 0v30M20.5-.3C10-.3 10 30.3 20.5 30.3S31-.3 20.5-.3",
  J: "M16 0v21c0 12-14.5 12-14.5 1.5",
  Q: "M11-.3C-3.5-.3-3.5 30.3 11 30.3S25.5-.3 11-.3M13 21l9.5 11",
  K: "M2 0v30M19 0 2 18.5M8.5 12 20 30",
};

/** Each fills a square of 100. @type {Record<string, string>} */
const SUITS = {
  c: "M50 2a22 22 0 0 1 17 36 22 22 0 1 1-12 33c1 13 5 20 12 27H33c7-7 11-14 12-27a22 22 0 1 1-12-33A22 22 0 0 1 50 2",
  d: "M50 0q17 28 40 50-23 22-40 50Q33 72 10 50 33 28 50 0",
  h: "M50 96C38 76 3 58 3 30 3 1 42-4 50 25 58-4 97 1 97 30c0 28-35 46-47 66",
  s: "M50 0c12 20 45 35 45 59 0 22-30 27-40 9 1 15 5 23 12 30H33c7-7 11-15 12-30C35 86 5 81 5 59 5 35 38 20 50 0",
};

/** A feather, a lotus and a crown, each in a square of 100. @type {Record<string, string>} */
const EMBLEMS = {
  J: "M88 4C46 6 20 34 22 70l40-40-52 62 6 5 15-19c16 1 28-4 37-13l-14-3 23-8q4-6 6-13l-13-1 16-8q2-13 2-28",
  Q: "M50 6c19 20 19 48 0 70C31 54 31 26 50 6M2 30q16 2 26 11 0 20 14 37C16 74 4 56 2 30m96 0q-16 2-26 11 0 20-14 37c26-4 38-22 40-48M26 84h48v9H26",
  K: "M4 26l25 22L50 10l21 38 25-22-11 50H15zM15 83h70v10H15",
};

/** Strokes in a square of 24. */
const ICONS = {
  settings: "M4 7h8m4 0h4M4 17h4m4 0h8M14 4.5v5M10 14.5v5",
  sound: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM16 9q2.5 3 0 6m2.5-8.5q4.5 5.5 0 11",
  silent: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM16 9.5l5 5m0-5-5 5",
  help: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M9.5 9.5c0-3 5-3 5 0 0 2-2.5 2-2.5 4m0 3v.1",
  more: "M5 11v2m7-2v2m7-2v2",
  check: "m5 12.5 4.5 4.5L19 7.5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  share: "M12 15V4M8 7.5l4-4 4 4M5 12v8h14v-8",
  redeal: "M19.5 12A7.5 7.5 0 1 1 17 6.4l2 1.8M19.5 3.5v5h-5",
  spent: "m7 7 10 10M17 7 7 17",
  undo: "M9 5 4 10l5 5M4 10h10c8 0 8 9 0 9h-3",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  leave: "M10 4H5v16h5M10 12h10m-4-4 4 4-4 4",
  offline: "M3 9q9-7 18 0M6.5 13q5.5-4.5 11 0M12 18v.1M5 4l14 16",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  hint: "M9.5 16.5c0-3-3.5-3.5-3.5-7.5a6 6 0 0 1 12 0c0 4-3.5 4.5-3.5 7.5zM10 20h4",
  search: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13m5-1.5L20 20",
  plus: "M12 5v14M5 12h14",
  send: "M5 12h14m-6-6 6 6-6 6",
  play: "M8 5v14l11-7z",
  pause: "M8.5 5v14m7-14v14",
  first: "M6 5v14M18 5l-7 7 7 7",
  back: "m15 5-7 7 7 7",
  next: "m9 5 7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  shield: "M12 3 4.5 6c0 8 2.5 12 7.5 15 5-3 7.5-7 7.5-15zM9 11.5l2.3 2.3L15.3 9.5",
  screen: "M3 5h18v11H3zM8 20h8m-4-4v4",
  people:
    "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M2.5 20c0-8 13-8 13 0M16 4.5c3.5 1 3.5 5 0 6M18 14.5q3.5 1.5 3.5 5.5",
  bot: "M5 8h14v11H5zM12 8V4M9.5 12.5v2m5-2v2M2 12v3m20-3v3",
  bolt: "M13 3 5 13.5h6.5L11 21l8-10.5h-6.5z",
  day: "M4 6h16v14H4zM4 10.5h16M8 3.5V7m8-3.5V7",
  cup: "M7 4h10v5c0 7-10 7-10 0zM7 6H3.5q0 5 4 5.5M17 6h3.5q0 5-4 5.5M12 14.5V20m-4 0h8",
  person: "M12 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M5 20c0-8 14-8 14 0",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {string} selector @param {string} viewBox @param {View[]} shapes */
const picture = (selector, viewBox, ...shapes) =>
  h(selector, { viewBox, "aria-hidden": true }, shapes);

/** @param {Icon} name */
export const icon = (name) => picture("svg.icon", "0 0 24 24", h("path", { d: ICONS[name] }));

/** @param {Card} card */
const colourOf = (card) => ("dh".includes(card[1]) ? "red" : "black");

/** A card's rank alone. @param {Card} card @param {string} [mark] */
export function rankMark(card, mark) {
  const box = card[0] === "T" ? "-4 -4 36 38" : "-8 -4 36 38";
  return picture(
    `svg.rank-mark.${colourOf(card)}${card[0] === "T" ? ".ten" : ""}${mark ? ".pointed" : ""}`,
    box,
    h("path.rank", { d: RANKS[card[0]] ?? "M10 15v.1" }),
  );
}

const BACK = picture(
  "svg.back",
  "0 0 100 140",
  h("rect", { x: 6, y: 6, width: 88, height: 128, rx: 6 }),
  h("path", { d: "M14 14h72v112H14zM50 30l26 35H24zm0 80 26-35H24zM50 30l8 35m-8 45-8-35" }),
);

/** @type {Map<Card, View>} */
const faces = new Map([[HIDDEN, BACK]]);

/** The rank and a small suit sit high and left, where neither the pyramid nor a fan hides them. @param {Card} card */
export function face(card) {
  const [rank, suit] = card;
  const emblem = EMBLEMS[rank];
  const court = () => [
    h("path.pip.emblem", { d: emblem, transform: "translate(14 68) scale(.56)" }),
    h("text.pip", { x: 93, y: 132 }, value(card)),
  ];
  const view =
    faces.get(card) ??
    picture(
      `svg.face.${colourOf(card)}`,
      "0 0 100 140",
      h("path.rank", { d: RANKS[rank], transform: "translate(13 13) scale(1.2)" }),
      h("path", { d: SUITS[suit], transform: "translate(61 14) scale(.31)" }),
      ...(emblem
        ? court()
        : [h("path.pip", { d: SUITS[suit], transform: "translate(23 70) scale(.54)" })]),
    );
  faces.set(card, view);
  return view;
}

/** A pyramid without faces, showing only which cards are gone. @param {number} gone */
export function smallPyramid(gone) {
  const bricks = (/** @type {number} */ bit) =>
    SPOTS.filter((_, place) => ((gone >> place) & 1) === bit)
      .map(({ row, column }) => `M${31 + 10 * column - 5 * row} ${1 + 8 * row}h8v6h-8z`)
      .join("");
  return picture(
    "svg.small-pyramid",
    "0 0 70 56",
    h("path.gone", { d: bricks(1) }),
    h("path", { d: bricks(0) }),
  );
}

/** Falls once over whatever holds it, unless the device asks for less motion. */
export function confetti() {
  // Multiples of irrational numbers scatter evenly, and are the same at every draw.
  const pieces = Array.from({ length: 40 }, (_, index) => {
    const style = { "--across": (index * 0.618) % 1, "--lag": (index * 0.414) % 1 };
    return h("i", { style });
  });
  return h(".confetti", { "aria-hidden": true }, pieces);
}
