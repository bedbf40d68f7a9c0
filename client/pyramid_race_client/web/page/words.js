// The page's language, and how cards, moves and times are said in it.

/** @import { Card, Move } from "../protocol.js" */
import { HIDDEN } from "../game/game.js";

/**
 * Each language's own name, by its tag. The server lists the folders of `locales/` in the page.
 * @type {Record<string, string>}
 */
export const LANGUAGES = JSON.parse(document.documentElement.dataset.languages ?? "{}");
const SUIT_SYMBOLS = /** @type {Record<string, string>} */ ({ c: "♣", d: "♦", h: "♥", s: "♠" });

/** @type {Record<string, string>} */
let words = {};
export let language = "en";
let plurals = new Intl.PluralRules(language);
let decimalMark = ".";

/**
 * The language that fits the earliest of these tags, with its region if possible. Else English.
 * @param {readonly string[]} wanted
 */
export function closestLanguage(wanted) {
  const known = Object.keys(LANGUAGES).sort();
  const base = (/** @type {string} */ tag) => tag.toLowerCase().split("-")[0];
  const close = wanted.flatMap((tag) => [
    ...known.filter((ours) => ours.toLowerCase() === tag.toLowerCase()),
    ...known.filter((ours) => base(ours) === base(tag)),
  ]);
  return close[0] ?? "en";
}

/** @param {string} tag One of `LANGUAGES`. */
export async function loadWords(tag) {
  words = await (await fetch(new URL(`../locales/${tag}.json`, import.meta.url))).json();
  language = document.documentElement.lang = tag;
  plurals = new Intl.PluralRules(tag);
  const parts = new Intl.NumberFormat(tag).formatToParts(0.5);
  decimalMark = parts.find((part) => part.type === "decimal")?.value ?? ".";
}

/** @param {string} key */
export const hasWords = (key) => key in words;

/**
 * The text under a key; if it has plural forms, the one for the CLDR category of `count`.
 * A `name` is isolated, so that a right-to-left one does not reorder the sentence.
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  const text =
    words[key] ??
    words[`${key}.${plurals.select(Number(values.count))}`] ??
    words[`${key}.other`] ??
    key;
  return text.replace(/{(\w+)}/g, (_, field) =>
    field === "name" ? `\u2068${values.name}\u2069` : String(values[field]),
  );
}

/** @param {Card} card */
export function cardName(card) {
  if (card === HIDDEN) return t("card.hidden");
  return t("card.name", { rank: t(`rank.${card[0]}`), suit: t(`suit.${card[1]}`) });
}

/** Such as `Q♠ + A♥`. @param {Move} move */
export function moveName(move) {
  if (hasWords(`move.${move}`)) return t(`move.${move}`);
  const short = (/** @type {Card} */ [rank, suit]) =>
    `${rank === "T" ? 10 : rank}${SUIT_SYMBOLS[suit]}\ufe0e`;
  return move.split("+").map(short).join("\u00a0+\u00a0");
}

/** Such as `4:07`; with two `decimals`, `4:07.25`. @param {number} ms */
export function clockTime(ms, decimals = 0) {
  const seconds = Math.floor(ms / 1000);
  const whole = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (!decimals) return whole;
  const part = String(Math.floor(ms % 1000)).padStart(3, "0");
  return whole + decimalMark + part.slice(0, decimals);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds && seconds % 60 === 0) return t("minutes", { count: seconds / 60 });
  return t("seconds", { count: seconds });
}

/** @param {number} figure */
export const number = (figure) => figure.toLocaleString(language);

/** A moment in the viewer's time zone, or a UTC day as it is. @param {string} iso */
export function date(iso) {
  const day = !iso.includes("T");
  return new Date(iso).toLocaleString(
    language,
    day ? { dateStyle: "long", timeZone: "UTC" } : { dateStyle: "medium", timeStyle: "short" },
  );
}

export function inventName() {
  const pick = (/** @type {string} */ key) => {
    const choices = t(key).split(", ");
    return choices[Math.floor(Math.random() * choices.length)];
  };
  return `${pick("name.adjectives")} ${pick("name.animals")}`;
}
