// Which screen an address stands for, and the addresses of invites.

/**
 * @typedef {{screen: "room" | "projector", code: string, watch: boolean}
 *   | {screen: "replay", race: string}
 *   | {screen: "report", id: string}
 *   | {screen: "club", id: string, season: number | null}
 *   | {screen: "review", race: string, seat: number}
 *   | {screen: "home" | "daily" | "leaderboard" | "profile" | "learn", day: string | null}} Route
 */

/** A code as typed, in any case or width, with spaces or dashes. @param {string} text */
export const plainCode = (text) =>
  text
    .normalize("NFKC")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toUpperCase();

/** From the surest sign of a code to the least: a link, the codes' own letters, two groups of four. */
const INVITE_PATTERNS = [
  /\/r\/(\w{4}\s\w{4}\b|[\w-]+)/i,
  /\b([FHJKLMQRWXY2346789]{4}[\s\p{Pd}]*[FHJKLMQRWXY2346789]{4})\b/iu,
  /\b(\w{4}\p{Pd}\w{4})\b/u,
];

/** The code in whatever was pasted: a link or a code, also among other words. @param {string} pasted */
export function cleanCode(pasted) {
  const text = pasted.normalize("NFKC").replace(/%[\da-f]{2}/gi, "");
  const found = INVITE_PATTERNS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return plainCode(found ?? text);
}

/** In groups of four, for reading aloud. @param {string} code */
export const spellCode = (code) => code.replace(/(.{4})(?=.)/g, "$1-");

/** @param {URL} url @param {URL} root @returns {Route} */
export function routeOf(url, root) {
  const [folder, name] = url.pathname.slice(root.pathname.length).split("/");
  const query = url.searchParams;
  if (folder.toLowerCase() === "r" && name) {
    const screen = query.has("projector") ? "projector" : "room";
    return { screen, code: cleanCode(`/r/${name}`), watch: query.has("watch") };
  }
  if (folder === "races" && name) {
    const seat = Number(query.get("review"));
    return seat ? { screen: "review", race: name, seat } : { screen: "replay", race: name };
  }
  if (folder === "reports" && name) return { screen: "report", id: name };
  if (folder === "clubs" && name) {
    return { screen: "club", id: name, season: Number(query.get("season")) || null };
  }
  const views = /** @type {const} */ (["daily", "leaderboard", "profile", "learn"]);
  return {
    screen: views.find((view) => query.has(view)) ?? "home",
    day: query.get("daily") || null,
  };
}

/**
 * The address to give to others: the server's own, unless that is local and this page's is not.
 * @param {{base_url: string, local_only: boolean} | null} server
 * @param {URL} root
 */
export function publicRoot(server, root) {
  if (server && !server.local_only) return { url: `${server.base_url}/`, localOnly: false };
  const localOnly = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(
    root.hostname,
  );
  return { url: root.href, localOnly };
}
