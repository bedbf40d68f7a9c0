// Starts the page, and picks the screen for its address.

/** @import { View } from "./page/dom.js" */
import { followAddress, observers, route, screenData, session } from "./page/app.js";
import { cue, unlockSound } from "./page/cues.js";
import { mount } from "./page/dom.js";
import { notices } from "./page/notices.js";
import { saved } from "./page/saved.js";
import { closestLanguage, inventName, loadWords, t } from "./page/words.js";
import { pending } from "./parts/controls.js";
import { applyTheme, darkSystem, frame, messageScreen } from "./parts/frame.js";
import { playByKey } from "./parts/input.js";
import { homeScreen } from "./screens/home.js";
import { roomScreen } from "./screens/room.js";

/** @type {Promise<unknown> | null} */
let lazyStyles = null;

function loadLazyStyles() {
  return (lazyStyles ??= new Promise((onload, onerror) => {
    const href = new URL("styles/lazy-screens.css", import.meta.url);
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href,
      onload,
      onerror,
    });
    document.head.append(link);
  }));
}

/**
 * A screen that is not needed for a race, and so is left out of the first load.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(module: T) => View} draw
 */
function lazyScreen(load, draw) {
  const module = screenData(
    "screen",
    async () => (await Promise.all([load(), loadLazyStyles()]))[0],
  );
  if (module.value) return draw(module.value);
  // Browsers remember a failed import, and an upgraded server has its files at a new address.
  if (module.error) return messageScreen(t("trouble.load"), () => location.reload());
  return frame({ name: "message" }, pending(module));
}

function screen() {
  if (session.connection.status === "banned") return messageScreen(t("error.banned"));
  const at = route;
  switch (at.screen) {
    case "home":
      return homeScreen();
    case "room":
      return roomScreen();
    case "projector":
      return lazyScreen(
        () => import("./screens/projector.js"),
        (m) => m.projectorScreen(),
      );
    case "replay":
      return lazyScreen(
        () => import("./screens/replay.js"),
        (m) => m.replayScreen(at.race),
      );
    case "review":
      return lazyScreen(
        () => import("./screens/review.js"),
        (m) => m.reviewScreen(at.race, at.seat),
      );
    case "daily":
      return lazyScreen(
        () => import("./screens/daily.js"),
        (m) => m.dailyScreen(at.day),
      );
    case "leaderboard":
      return lazyScreen(
        () => import("./screens/leaderboard.js"),
        (m) => m.leaderboardScreen(),
      );
    case "profile":
      return lazyScreen(
        () => import("./screens/profile.js"),
        (m) => m.profileScreen(),
      );
  }
}

applyTheme();
darkSystem.addEventListener("change", applyTheme);
// The icon's address is relative, and would be looked up afresh whenever the page's own changes.
const icon = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
icon.setAttribute("href", icon.href);

await loadWords(closestLanguage([saved.language, ...navigator.languages]));
session.credentials.name ||= route.screen === "projector" ? t("projector") : inventName();
observers.push(cue);
session.connection.open();
followAddress();
mount(/** @type {Element} */ (document.getElementById("app")), () => [screen(), ...notices()]);

addEventListener("popstate", followAddress);
addEventListener("keydown", playByKey);
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, unlockSound);
for (const change of ["online", "offline", "pageshow", "visibilitychange"]) {
  addEventListener(change, () => document.hidden || session.connection.check());
}
