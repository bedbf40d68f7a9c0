// What this browser remembers: the player's token, and their preferences.

import { DEFAULT_LEVEL, DEFAULT_PRESET } from "../protocol.js";

export const root = new URL(document.documentElement.dataset.root ?? "./", location.href);

const DEFAULTS = {
  token: /** @type {string | null} */ (null),
  name: "",
  /** The player has seen their name and let it stand. */
  named: false,
  /** Empty until one is chosen: the page then follows the device. */
  language: "",
  theme: "system",
  sound: true,
  preset: DEFAULT_PRESET,
  level: DEFAULT_LEVEL,
};

// Servers under different paths of one host keep their players apart.
const storageKey = (/** @type {string} */ name) => `pyramid-race:${root.pathname}:${name}`;

/** Assigning to a field stores it. Where storage is barred or damaged, it lasts for this page. */
export const saved = { ...DEFAULTS };

for (const [name, fallback] of Object.entries(DEFAULTS)) {
  let value = fallback;
  try {
    const stored = JSON.parse(localStorage.getItem(storageKey(name)) ?? "null");
    if (typeof stored === typeof (fallback ?? "")) value = stored;
  } catch {
    // The default stands.
  }
  Object.defineProperty(saved, name, {
    get: () => value,
    set(changed) {
      value = changed;
      try {
        localStorage.setItem(storageKey(name), JSON.stringify(changed));
      } catch {
        // It is still held in memory.
      }
    },
  });
}
