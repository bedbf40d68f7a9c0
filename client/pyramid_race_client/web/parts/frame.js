// The bar above every screen, and the settings behind it.

/** @import { Child } from "../page/dom.js" */
import { address, attempt, route, session } from "../page/app.js";
import { unlockSound } from "../page/cues.js";
import { h, redraw } from "../page/dom.js";
import { notify, openDialog } from "../page/notices.js";
import { saved } from "../page/saved.js";
import { hasWords, language, LANGUAGES, loadWords, t } from "../page/words.js";
import { button, link, segments, tool } from "./controls.js";
import { howToPlay } from "./how-to-play.js";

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
  /** @template T @param {string} key @param {[T, string][]} choices @param {T} chosen @param {(choice: T) => unknown} choose */
  const setting = (key, choices, chosen, choose) =>
    h(".stack.tight", null, h("h3", null, t(key)), segments(t(key), choices, chosen, choose));
  /** @type {[string, string][]} */
  const themes = ["system", "light", "dark"].map((theme) => [theme, t(`settings.theme.${theme}`)]);
  return [
    h(
      ".languages",
      null,
      setting("settings.language", Object.entries(LANGUAGES), language, setLanguage),
    ),
    setting("settings.theme", themes, saved.theme, (theme) => {
      saved.theme = theme;
      applyTheme();
    }),
    setting(
      "settings.sound",
      [
        [true, t("value.on")],
        [false, t("value.off")],
      ],
      saved.sound,
      setSound,
    ),
  ];
}

/** Takes a name as the player's own. @param {string} name */
export async function rename(name) {
  const same = name.trim() === saved.name;
  const done =
    same || (await attempt(`rename ${name}`, () => session.ask({ type: "rename", name })));
  if (done) saved.named = true;
  return done;
}

function linkState() {
  const { status, reason } = session.connection;
  const why = hasWords(`error.${reason}`) ? t(`error.${reason}`) : t("connection.reconnecting");
  return h(
    ".link-state",
    { role: "status" },
    status === "reconnecting" && h("p.waiting", null, why),
  );
}

/**
 * A whole screen. One that `fills` the window never scrolls.
 * @param {{name: string, title?: string, middle?: Child, fills?: boolean}} screen
 * @param {...(Child | Child[])} children
 */
export function frame({ name, title, middle, fills }, ...children) {
  const fullTitle = title ? `${title} · Pyramid Race` : "Pyramid Race";
  if (document.title !== fullTitle) document.title = fullTitle;
  const { room, connection } = session;
  const away = room && !("code" in route);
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
      h(
        ".middle",
        null,
        away
          ? link(
              `r/${room.info.code}`,
              { class: "button small" },
              t(room.racing ? "room.back_to_race" : "room.back"),
            )
          : middle,
      ),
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

export const showHowToPlay = () => openDialog("howto.title", howToPlay);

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
