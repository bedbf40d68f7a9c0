// Why the server refused a deck. Its own message is in English, so the page looks for the cause.

/** @import { Card } from "../protocol.js" */
import { CARDS } from "./game.js";

const SUITS = /** @type {Record<string, string>} */ ({ "♣": "c", "♦": "d", "♥": "h", "♠": "s" });

/** @param {string} word @returns {Card | undefined} */
function cardOf(word) {
  const plain = word.replace("10", "t").replace(/[♣♦♥♠]/, (symbol) => SUITS[symbol]);
  return CARDS.find((card) => card.toLowerCase() === plain.toLowerCase());
}

/**
 * The first unknown, doubled or missing card. The server reads more spellings than this does,
 * so ask only about a deck that it has refused.
 * @param {string} text
 * @returns {{kind: "unknown", word: string, place: number}
 *   | {kind: "doubled", cards: Card[], place: number, first: number}
 *   | {kind: "missing", cards: Card[]} | null}
 */
export function deckFault(text) {
  const lines = text
    .normalize("NFKC")
    .replace(/[\ufe0e\ufe0f]|#.*/g, "")
    .split(/[\r\n]+/)
    .map((line) => line.split(/[\s,;"']+/).filter(Boolean))
    .filter((words) => words.length);
  const titled = lines.length > 1 && !lines[0].some(cardOf) && lines.flat().length !== CARDS.length;
  /** @type {Card[]} */
  const seen = [];
  for (const word of lines.slice(titled ? 1 : 0).flat()) {
    const card = cardOf(word);
    const place = seen.length + 1;
    if (!card) return { kind: "unknown", word: word.slice(0, 24), place };
    const first = seen.indexOf(card) + 1;
    if (first) return { kind: "doubled", cards: [card], place, first };
    seen.push(card);
  }
  const cards = CARDS.filter((card) => !seen.includes(card));
  return cards.length ? { kind: "missing", cards } : null;
}
