// Which screen an address stands for, and the addresses of invites.

/**
 * @typedef {{screen: "room" | "projector", code: string, watch: boolean}
 *   | {screen: "replay", race: string}
 *   | {screen: "report" | "club", id: string}
 *   | {screen: "review", race: string, seat: number}
 *   | {screen: "home" | "daily" | "leaderboard" | "profile", day: string | null}} Route
 */

/** The code in a whole link, or in a code typed in any case, with spaces or dashes. @param {string} text */
export function cleanCode(text) {
  const code = /\/r\/([^/?#]+)[^]*$/i.exec(text)?.[1].replace(/%[\da-f]{2}/gi, "") ?? text;
  return code.replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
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
  if (folder === "clubs" && name) return { screen: "club", id: name };
  const views = /** @type {const} */ (["daily", "leaderboard", "profile"]);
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
