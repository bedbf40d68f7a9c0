// What this browser remembers: the player's token, and their preferences.

import { DEFAULT_PRESET } from "../protocol.js";

export const root = new URL(document.documentElement.dataset.root ?? "./", location.href);

/** What goes when the player does. The token is last, since other tabs act on its change. */
const OF_PLAYER = {
  name: "",
  /** The player has seen their name and let it stand. */
  named: false,
  /** They have finished or skipped the guided deal. */
  taught: false,
  pairsShown: true,
  /** Until a first win without hints, a race against bots has an Easy deal. */
  hasWon: false,
  preset: DEFAULT_PRESET,
  level: /** @type {import("../protocol.js").Level} */ ("easy"),
  spentRoom: /** @type {string | null} */ (null),
  token: /** @type {string | null} */ (null),
};

const OF_DEVICE = {
  /** Empty until one is chosen: the page then follows the device. */
  language: "",
  theme: "system",
  sound: true,
};

// Servers under different paths of one host keep their players apart.
export const storageKey = (/** @type {string} */ name) => `pyramid-race:${root.pathname}:${name}`;

/** Whether storage is neither barred nor full. Where it is, values last as long as the page. */
export const storageWorks = (() => {
  try {
    localStorage.setItem(storageKey("probe"), "1");
    localStorage.removeItem(storageKey("probe"));
    return true;
  } catch {
    return false;
  }
})();

/** Assigning to a field stores it, and reading one gives what any tab last stored. */
export const saved = { ...OF_PLAYER, ...OF_DEVICE };

for (const [name, fallback] of Object.entries(saved)) {
  /** A value that could not be stored. @type {{value: unknown} | null} */
  let held = null;
  Object.defineProperty(saved, name, {
    get() {
      if (held) return held.value;
      try {
        const stored = JSON.parse(localStorage.getItem(storageKey(name)) ?? "null");
        return typeof stored === typeof (fallback ?? "") ? stored : fallback;
      } catch {
        return fallback;
      }
    },
    set(value) {
      try {
        localStorage.setItem(storageKey(name), JSON.stringify(value));
        held = null;
      } catch {
        held = { value };
      }
    },
  });
}

/** Forgets the player, in every tab. @param {string} name For the next one. */
export function resetPlayer(name) {
  Object.assign(saved, { ...OF_PLAYER, name });
}
