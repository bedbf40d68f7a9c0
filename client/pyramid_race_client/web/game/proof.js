// Checks a revealed deal against its commitment. SHA-256 is written out because browsers offer no
// crypto.subtle to a page on plain HTTP, which is how a home network serves it.

/** @import { Card, Reveal } from "../protocol.js" */
import { CARDS } from "./game.js";

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUND = PRIMES.map((prime) => fraction(Math.cbrt(prime)));

/** @param {number} word @param {number} bits */
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** The digest of a text's UTF-8, in hex. @param {string} text */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const view = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  view.setUint32(padded.length - 4, bytes.length * 8);

  let hash = INITIAL;
  const words = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    let [a, b, c, d, e, f, g, h] = hash;
    for (let i = 0; i < 64; i++) {
      if (i < 16) {
        words[i] = view.getInt32(block + 4 * i);
      } else {
        const [x, y] = [words[i - 15], words[i - 2]];
        const mixed =
          (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
        words[i] = words[i - 16] + words[i - 7] + mixed;
      }
      const choice = (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g));
      const majority = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      const carry = h + choice + ROUND[i] + words[i];
      [a, b, c, d, e, f, g, h] = [(carry + majority) | 0, a, b, c, (d + carry) | 0, e, f, g];
    }
    hash = [a, b, c, d, e, f, g, h].map((word, i) => (hash[i] + word) | 0);
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

/** @param {string} seed */
export function deckFromSeed(seed) {
  return CARDS.map((card) => sha256(`${seed}:${card}`) + card)
    .sort()
    .map((entry) => entry.slice(-2));
}

/**
 * True if the deck is whole, is the one promised, starts with the cards seen, and is its seed's.
 * @param {string} commitment
 * @param {Omit<Reveal, "type" | "race">} reveal
 * @param {Card[]} seen
 */
export function matchesCommitment(commitment, { salt, deck, seed }, seen = []) {
  return (
    String([...deck].sort()) === String([...CARDS].sort()) &&
    sha256(`${salt}:${deck.join(" ")}`) === commitment &&
    seen.every((card, place) => deck[place] === card) &&
    (seed === null || String(deckFromSeed(seed)) === String(deck))
  );
}
