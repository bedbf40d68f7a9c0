// Starts the page, and picks the screen for its address.

/** @import { View } from "./page/dom.js" */
import { arrive, fetched, observers, route, session } from "./page/app.js";
import { cue, unlockSound } from "./page/cues.js";
import { mount } from "./page/dom.js";
import { notices } from "./page/notices.js";
import { saved } from "./page/saved.js";
import { closestLanguage, inventName, loadWords, t } from "./page/words.js";
import { pending } from "./parts/controls.js";
import { applyTheme, darkSystem, deadEnd, frame } from "./parts/frame.js";
import { playByKey } from "./parts/hands.js";
import { homeScreen } from "./screens/home.js";
import { roomScreen } from "./screens/room.js";

/** @type {Promise<unknown> | null} */
let laterStyles = null;

function loadLaterStyles() {
  return (laterStyles ??= new Promise((onload, onerror) => {
    const href = new URL("styles/later.css", import.meta.url);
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
function later(load, draw) {
  const module = fetched("screen", async () => (await Promise.all([load(), loadLaterStyles()]))[0]);
  if (module.value) return draw(module.value);
  // Browsers remember a failed import, and an upgraded server has its files at a new address.
  if (module.error) return deadEnd(t("trouble.load"), () => location.reload());
  return frame({ name: "message" }, pending(module));
}

function screen() {
  if (session.connection.status === "banned") return deadEnd(t("error.banned"));
  const at = route;
  switch (at.screen) {
    case "home":
      return homeScreen();
    case "room":
      return roomScreen();
    case "projector":
      return later(
        () => import("./screens/projector.js"),
        (m) => m.projectorScreen(),
      );
    case "replay":
      return later(
        () => import("./screens/replay.js"),
        (m) => m.replayScreen(at.race),
      );
    case "review":
      return later(
        () => import("./screens/review.js"),
        (m) => m.reviewScreen(at.race, at.seat),
      );
    case "daily":
      return later(
        () => import("./screens/daily.js"),
        (m) => m.dailyScreen(at.day),
      );
    case "leaderboard":
      return later(
        () => import("./screens/leaderboard.js"),
        (m) => m.leaderboardScreen(),
      );
    case "profile":
      return later(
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
arrive();
mount(/** @type {Element} */ (document.getElementById("app")), () => [screen(), ...notices()]);

addEventListener("popstate", arrive);
addEventListener("keydown", playByKey);
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, unlockSound);
for (const change of ["online", "offline", "pageshow", "visibilitychange"]) {
  addEventListener(change, () => document.hidden || session.connection.check());
}
