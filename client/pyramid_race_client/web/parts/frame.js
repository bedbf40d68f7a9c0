// The bar above every screen, and the settings behind it.

/** @import { Entry } from "../game/table.js" */
/** @import { Child } from "../page/dom.js" */
import { address, projecting, route, session } from "../page/app.js";
import { showTitle } from "../page/attention.js";
import { unlockSound } from "../page/cues.js";
import { h, redraw } from "../page/dom.js";
import { lazy } from "../page/lazy.js";
import { notify, openDialog } from "../page/notices.js";
import { placeClear } from "../page/placing.js";
import { saved } from "../page/saved.js";
import { hasWords, language, LANGUAGES, loadWords, t } from "../page/words.js";
import { button, choiceGroup, link, tool } from "./controls.js";

export const howTo = lazy(() => import("./how-to-play.js"));
export const darkSystem = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme() {
  const dark = saved.theme === "dark" || (saved.theme !== "light" && darkSystem.matches);
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}

/** @param {boolean} on */
function setSound(on) {
  saved.sound = on;
  unlockSound();
}

/** @param {string} code */
async function setLanguage(code) {
  try {
    await loadWords(code);
    saved.language = code;
  } catch {
    notify(t("trouble.load"));
  }
  redraw();
}

function settings() {
  const themeName = (/** @type {string} */ theme) => t(`settings.theme.${theme}`);
  const setTheme = (/** @type {string} */ theme) => {
    saved.theme = theme;
    applyTheme();
  };
  const onOrOff = (/** @type {boolean} */ on) => t(on ? "value.on" : "value.off");
  const tags = Object.keys(LANGUAGES);
  return [
    h(
      ".languages",
      null,
      choiceGroup(t("settings.language"), tags, (tag) => LANGUAGES[tag], language, setLanguage),
    ),
    choiceGroup(t("settings.theme"), ["system", "light", "dark"], themeName, saved.theme, setTheme),
    choiceGroup(t("settings.sound"), [true, false], onOrOff, saved.sound, setSound),
  ];
}

/** A race is abandoned once everyone still in it has been away for a minute. */
function racesAlone() {
  const { room } = session;
  const isRival = (/** @type {Entry} */ { seat, bot, ghost, status, connected }) =>
    seat !== room?.you.seat && !bot && !ghost && connected && status === "racing";
  return room?.racing && !room.race?.entries().some(isRival);
}

function linkState() {
  const { status, reason } = session.connection;
  const why = hasWords(`error.${reason}`) ? t(`error.${reason}`) : t("connection.reconnecting");
  const text =
    status === "reconnecting" &&
    [why, racesAlone() && t("offline.minute")].filter(Boolean).join(" ");
  return h(
    ".link-state",
    { role: "status" },
    text && h("p.banner.waiting", { key: text, mount: placeClear }, text),
  );
}

/** The way back to the player's room, from a page that is not of a room. */
export function wayBack(props = { class: "button small" }) {
  const { room, roomElsewhere } = session;
  const code = room?.info.code ?? roomElsewhere;
  const label = t(room?.racing ? "room.back_to_race" : "room.back");
  return code && !("code" in route) && link(`r/${code}`, props, label);
}

/**
 * A whole screen. One that `fills` the window never scrolls.
 * @param {{name: string, title?: string, middle?: Child, fills?: boolean}} screen
 * @param {...(Child | Child[])} children
 */
export function frame({ name, title, middle, fills }, ...children) {
  showTitle(title ?? "");
  const { connection } = session;
  const brand = [h("span.logo", { "aria-hidden": true }), h("span.wordmark", null, "Pyramid Race")];
  const status = connection.status === "banned" ? "reconnecting" : connection.status;
  const connected = t(`connection.${status}`);
  // A screen reader starts each new screen from its top, unless something there has the focus.
  const takeFocus = (/** @type {HTMLElement} */ main) => {
    if (document.activeElement === document.body) main.focus({ preventScroll: true });
  };
  return h(".frame", { class: fills && "fills" }, [
    h("header.bar", null, [
      route.screen === "projector"
        ? h("a.brand", { href: address(""), "aria-label": "Pyramid Race" }, brand)
        : link("", { class: "brand", "aria-label": "Pyramid Race" }, ...brand),
      h(".middle", null, (route.screen !== "home" && wayBack()) || middle),
      h(".tools", null, [
        h("span.signal", { class: status, role: "img", "aria-label": connected, title: connected }),
        tool("help", t("howto.title"), showHowToPlay),
        fills &&
          tool(
            saved.sound ? "sound" : "silent",
            t("settings.sound"),
            () => setSound(!saved.sound),
            { "aria-pressed": saved.sound, class: "optional" },
          ),
        tool("settings", t("settings"), () => openDialog("settings", settings)),
      ]),
    ]),
    linkState(),
    h(`main.${name}`, { key: name, tabindex: -1, mount: takeFocus }, ...children),
  ]);
}

function showHowToPlay() {
  const waiting = () => [h("p.note", null, t(howTo.failed ? "trouble.load" : "loading"))];
  const learn = () =>
    !session.room &&
    !projecting &&
    route.screen !== "learn" &&
    link("?learn", { class: "button primary" }, t("home.learn"));
  openDialog("howto.title", () => [learn(), ...(howTo.get()?.howToPlay() ?? waiting())]);
}

/** A plain message, and a way on. @param {string} text @param {() => unknown} [retry] */
export function messageScreen(text, retry, retryLabel = t("retry")) {
  return frame({ name: "message" }, [
    h(".panel.stack.centred", null, [
      h("h1", null, text),
      h(
        ".row",
        null,
        retry && button(retryLabel, retry, { class: "primary" }),
        link("", { class: "button" }, t("home")),
      ),
    ]),
  ]);
}
