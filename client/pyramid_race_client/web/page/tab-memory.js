// What this tab remembers of a room across a reload.

/** Where storage is barred, it lasts for this page. @type {Map<string, string | null>} */
const held = new Map();

/** @param {string} code @param {string} name */
const keyOf = (code, name) => `pyramid-race:${code}:${name}`;

/** @param {string} code @param {string} name @returns {string | null} */
export function recall(code, name) {
  const key = keyOf(code, name);
  try {
    if (!held.has(key)) held.set(key, sessionStorage.getItem(key));
  } catch {
    held.set(key, null);
  }
  return held.get(key) ?? null;
}

/** @param {string} code @param {string} name @param {string | null} text Null forgets it. */
export function remember(code, name, text) {
  if (recall(code, name) === text) return;
  const key = keyOf(code, name);
  held.set(key, text);
  try {
    if (text === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  } catch {
    // It is still held in memory.
  }
}
