// What a key means at the table, whatever the keyboard's layout.

import { RANKS } from "../game/game.js";

/** Each is a rank, or names an action. @type {Map<string, string>} */
const MEANINGS = new Map([
  ...[...RANKS].map((rank) => /** @type {const} */ ([rank, rank])),
  ...Object.entries({ 1: "A", 0: "T", D: "draw", U: "undo", H: "hint", ESCAPE: "put down" }),
  ...Object.entries({ ARROWLEFT: "back", ARROWUP: "back", ARROWRIGHT: "on", ARROWDOWN: "on" }),
]);

/**
 * The typed character counts first, and the physical key where that means nothing: in another
 * script, or on a row of digits that needs Shift. A Latin letter is always just that letter, or a
 * Dvorak or Turkish F keyboard would play with keys that are marked otherwise.
 * @param {{key: string, code: string}} event
 */
export function meaningOf({ key, code }) {
  const typed = MEANINGS.get(key.toUpperCase());
  if (typed) return typed;
  const [, digit, letter] = /^(?:Digit(\d)|Key(\w))$/.exec(code) ?? [];
  const otherScript = /^(?!\p{Script=Latin})[\p{L}\p{M}]/u.test(key);
  return MEANINGS.get(digit ?? (otherScript ? letter : ""));
}
