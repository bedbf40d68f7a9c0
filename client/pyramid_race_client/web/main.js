// Starts the page, and picks the screen for its address.

/** @import { View } from "./page/dom.js" */
import { followAddress, observers, route, session } from "./page/app.js";
import { cue, unlockSound } from "./page/cues.js";
import { h, mount } from "./page/dom.js";
import { lazy, useStyles } from "./page/lazy.js";
import { notices } from "./page/notices.js";
import { saved } from "./page/saved.js";
import { guardTaps } from "./page/taps.js";
import { guardTyping } from "./page/typing.js";
import { closestLanguage, inventName, loadWords, t } from "./page/words.js";
import { applyTheme, darkSystem, frame, messageScreen } from "./parts/frame.js";
import { playByKey } from "./parts/input.js";
import { homeScreen } from "./screens/home.js";
import { roomScreen } from "./screens/room.js";

/**
 * A screen that is left out of the first load.
 * @template T
 * @param {() => Promise<T>} importModule
 * @param {...string} styles
 */
function lazyScreen(importModule, ...styles) {
  const handle = lazy(() => {
    useStyles(...styles);
    return importModule();
  });
  return (/** @type {(module: T) => View} */ draw) => {
    const module = handle.get();
    if (module) return draw(module);
    // Browsers remember a failed import, and an upgraded server has its files at a new address.
    if (handle.failed) return messageScreen(t("trouble.load"), () => location.reload());
    return frame({ name: "message" }, h("p.waiting", { role: "status" }, t("loading")));
  };
}

const projector = lazyScreen(() => import("./screens/projector.js"), "projector");
const replay = lazyScreen(() => import("./screens/replay.js"), "replay");
const review = lazyScreen(() => import("./screens/review.js"), "replay");
// @ts-ignore
const report = lazyScreen(() => import("./screens/report.js"));
// @ts-ignore
const club = lazyScreen(() => import("./screens/club.js"));
const daily = lazyScreen(() => import("./screens/daily.js"));
const leaderboard = lazyScreen(() => import("./screens/leaderboard.js"));
const profile = lazyScreen(() => import("./screens/profile.js"));

function screen() {
  if (session.connection.status === "banned") return messageScreen(t("error.banned"));
  const at = route;
  switch (at.screen) {
    case "home":
      return homeScreen();
    case "room":
      return roomScreen();
    case "projector":
      return projector((m) => m.projectorScreen());
    case "replay":
      return replay((m) => m.replayScreen(at.race));
    case "review":
      return review((m) => m.reviewScreen(at.race, at.seat));
    case "report":
      return report((m) => m.reportScreen(at.id));
    case "club":
      return club((m) => m.clubScreen(at.id));
    case "daily":
      return daily((m) => m.dailyScreen(at.day));
    case "leaderboard":
      return leaderboard((m) => m.leaderboardScreen());
    case "profile":
      return profile((m) => m.profileScreen());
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

guardTaps();
guardTyping();
addEventListener("popstate", followAddress);
addEventListener("keydown", playByKey);
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, unlockSound);
for (const change of ["online", "offline", "pageshow", "visibilitychange"]) {
  addEventListener(change, () => document.hidden || session.connection.check());
}
