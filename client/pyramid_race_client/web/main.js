// Starts the page, and picks the screen for its address.

/** @import { View } from "./page/dom.js" */
import { followAddress, observers, preparingRace, projecting, route, session } from "./page/app.js";
import { holdAttention } from "./page/attention.js";
import { cue, unlockSound } from "./page/cues.js";
import { h, mount, redraw } from "./page/dom.js";
import { lazy, useStyles } from "./page/lazy.js";
import { isDialogOpen, notices } from "./page/notices.js";
import { saved, storageKey, storageWorks } from "./page/saved.js";
import { guardTaps } from "./page/taps.js";
import { guardTyping, hasDrafts } from "./page/typing.js";
import { closestLanguage, inventName, loadWords, t } from "./page/words.js";
import { applyTheme, darkSystem, frame, messageScreen } from "./parts/frame.js";
import { afterGuide, homeScreen } from "./screens/home.js";
import { nameScreen } from "./screens/name.js";

const waitingScreen = () => frame({ name: "message" }, h("h1.waiting", null, t("loading")));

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
  const show = (/** @type {(module: T) => View} */ draw) => {
    const module = handle.get();
    if (module) return draw(module);
    // Browsers remember a failed import, and an upgraded server has its files at a new address.
    if (handle.failed) return messageScreen(t("trouble.load"), () => location.reload());
    return waitingScreen();
  };
  return Object.assign(show, { prefetch: handle.get });
}

const room = lazyScreen(() => import("./screens/room.js"));
const guide = lazyScreen(() => import("./screens/guide.js"));
const projector = lazyScreen(() => import("./screens/projector.js"), "projector");
const replay = lazyScreen(() => import("./screens/replay.js"), "replay");
const review = lazyScreen(() => import("./screens/review.js"), "replay");
const report = lazyScreen(() => import("./screens/report.js"));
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
      if (!saved.named && !session.room) return nameScreen(at.code);
      if (preparingRace && session.room?.phase === "lobby") return waitingScreen();
      return room((m) => m.roomScreen());
    case "learn":
      return guide((m) => m.guideScreen(afterGuide));
    case "projector":
      return projector((m) => m.projectorScreen());
    case "replay":
      return replay((m) => m.replayScreen(at.race));
    case "review":
      return review((m) => m.reviewScreen(at.race, at.seat));
    case "report":
      return report((m) => m.reportScreen(at.id));
    case "club":
      return club((m) => m.clubScreen(at.id, at.season));
    case "daily":
      return daily((m) => m.dailyScreen(at.day));
    case "leaderboard":
      return leaderboard((m) => m.leaderboardScreen());
    case "profile":
      return profile((m) => m.profileScreen());
  }
}

/** After an upgrade of the server, at a moment when a reload loses nothing. */
function reloadIfOutdated() {
  if (!session.shouldReload || preparingRace || hasDrafts() || isDialogOpen()) return;
  if (storageWorks || navigator.cookieEnabled) location.reload();
}

/** @param {StorageEvent} event */
function followOtherTab({ key }) {
  if (!projecting && (key === null || key === storageKey("token"))) session.followCredentials();
  applyTheme();
  redraw();
}

applyTheme();
darkSystem.addEventListener("change", applyTheme);
// These addresses are relative, and would be looked up afresh whenever the page's own changes.
for (const link of document.querySelectorAll("link[rel$=icon], link[rel=manifest]")) {
  link.setAttribute("href", /** @type {HTMLLinkElement} */ (link).href);
}

await loadWords(closestLanguage([saved.language, ...navigator.languages]));
session.credentials.name ||= projecting ? t("projector") : inventName();
observers.push(cue, holdAttention, reloadIfOutdated);
session.connection.open();
followAddress();
mount(/** @type {Element} */ (document.getElementById("app")), () => [screen(), ...notices()]);
// Fetched now, so that it is there by the first press.
room.prefetch();

guardTaps();
guardTyping();
addEventListener("popstate", followAddress);
addEventListener("storage", followOtherTab);
addEventListener("visibilitychange", holdAttention);
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, unlockSound, true);
for (const change of ["online", "offline", "pageshow", "visibilitychange"]) {
  addEventListener(change, () => document.hidden || session.connection.check());
}
