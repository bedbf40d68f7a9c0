// What is said over the screen: a passing notice, words for a screen reader, and one dialog.

/** @import { Child } from "./dom.js" */
import { Denied } from "../state/connection.js";
import { h, redraw, redrawIn } from "./dom.js";
import { hasWords, t } from "./words.js";

let notice = { text: "", until: 0 };
let spoken = { text: "", count: 0 };
/** @type {{title: string, body: () => (Child | Child[])[]} | null} */
let dialog = null;

/** @param {string} text */
export function notify(text, ms = 4000) {
  notice = { text, until: performance.now() + ms };
  redraw();
}

/** For screen readers only. @param {string} text */
export function announce(text) {
  spoken = { text, count: spoken.count + 1 };
  redraw();
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Denied)) return t("trouble.load");
  const text = t(hasWords(`error.${error.code}`) ? `error.${error.code}` : "error.unknown");
  // Only the server's message names the card or the bound at fault.
  return error.code === "bad_option" ? `${text} (${error.message})` : text;
}

/** Tells of a refusal. Anything else is a bug, and is thrown on. @param {unknown} error */
export function complain(error) {
  if (!(error instanceof Denied)) throw error;
  notify(explain(error), 6000);
}

/** @param {string} title A key of the words. @param {() => (Child | Child[])[]} body */
export function openDialog(title, body) {
  dialog = { title, body };
  redraw();
}

export function closeDialog() {
  // Closing it, rather than removing it, gives the focus back to what opened it.
  document.querySelector("dialog")?.close();
  dialog = null;
}

/**
 * Asks before something that cannot be taken back.
 * @param {string} action A key of the words, with its question under `.ask`.
 * @param {() => unknown} act
 */
export function confirmFirst(action, act, values = {}) {
  const agree = () => {
    closeDialog();
    act();
  };
  openDialog(action, () => [
    h("p", null, t(`${action}.ask`, values)),
    h(".row.end", null, [
      h("button.button", { onclick: closeDialog, autofocus: true }, t("cancel")),
      h("button.button.danger", { onclick: agree }, t(action)),
    ]),
  ]);
}

export function notices() {
  const left = notice.until - performance.now();
  if (left > 0) redrawIn(left);
  const toast = h(
    ".toasts",
    { role: "status" },
    left > 0 && h("p.toast", { key: notice.until }, notice.text),
  );
  const speech = h(
    ".spoken",
    { "aria-live": "polite" },
    h("p", { key: spoken.count }, spoken.text),
  );
  if (!dialog) return [toast, speech];
  const props = {
    key: dialog.title,
    "aria-labelledby": "dialog-title",
    mount: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
    oncancel: closeDialog,
    onpointerdown: (/** @type {Event} */ event) =>
      event.target === event.currentTarget && closeDialog(),
  };
  const heading = h("header", null, [
    h("h2", { id: "dialog-title" }, t(dialog.title)),
    h("button.tool.close", { onclick: closeDialog, "aria-label": t("close") }),
  ]);
  // Everything behind a modal dialog is inert, so a notice has to be inside it.
  return [null, speech, h("dialog", props, h(".stack", null, heading, dialog.body()), toast)];
}
