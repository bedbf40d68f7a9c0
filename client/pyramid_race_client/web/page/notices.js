// What is said over the screen: a passing notice, words for a screen reader, and one dialog.

/** @import { Child } from "./dom.js" */
import { Denied } from "../state/connection.js";
import { h, redraw, redrawIn } from "./dom.js";
import { placeClear } from "./placing.js";
import { DOUBLE_TAP_MS } from "./taps.js";
import { hasWords, t } from "./words.js";

const SPOKEN_LINES = 6;

let notice = { text: "", until: 0 };
/** @type {{text: string, key: number}[]} */
let spoken = [];
/** @type {{title: string, body: () => (Child | Child[])[], closed?: () => void, at: number} | null} */
let dialog = null;

/** @param {string} text */
export function notify(text, ms = 4000) {
  notice = { text, until: performance.now() + ms };
  redraw();
}

/** For screen readers only. Lines are added, so none cuts off the one before. @param {string} text */
export function announce(text) {
  spoken = [...spoken.slice(1 - SPOKEN_LINES), { text, key: (spoken.at(-1)?.key ?? 0) + 1 }];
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

/**
 * @param {string} title A key of the words.
 * @param {() => (Child | Child[])[]} body
 * @param {() => void} [closed]
 */
export function openDialog(title, body, closed) {
  dialog?.closed?.();
  dialog = { title, body, closed, at: performance.now() };
  redraw();
}

export const isDialogOpen = () => dialog !== null;

export function closeDialog() {
  // Closing it, rather than removing it, gives the focus back to what opened it.
  document.querySelector("dialog")?.close();
  dialog?.closed?.();
  dialog = null;
}

/**
 * Asks before something that cannot be taken back.
 * @param {string} action A key of the words, with its question under `.ask`.
 * @returns {Promise<boolean>}
 */
export function confirmed(action, values = {}) {
  return new Promise((resolve) => {
    const agree = () => {
      resolve(true);
      closeDialog();
    };
    const body = () => [
      h("p", null, t(`${action}.ask`, values)),
      h(".row.end", null, [
        h("button.button", { onclick: closeDialog, autofocus: true }, t("cancel")),
        h("button.button.danger", { onclick: agree }, t(action)),
      ]),
    ];
    openDialog(action, body, () => resolve(false));
  });
}

/** Acts once `confirmed`. @param {string} action @param {() => unknown} act */
export async function confirmFirst(action, act, values = {}) {
  if (await confirmed(action, values)) await act();
  redraw();
}

export function notices() {
  const left = notice.until - performance.now();
  if (left > 0) redrawIn(left);
  const toast = h(
    ".toasts",
    { role: "status" },
    left > 0 && h("p.toast", { key: notice.until, mount: placeClear }, notice.text),
  );
  const speech = h(
    ".spoken",
    { "aria-live": "polite" },
    spoken.map(({ text, key }) => h("p", { key }, text)),
  );
  if (!dialog) return [toast, speech];
  const { at } = dialog;
  const props = {
    key: at,
    "aria-labelledby": "dialog-title",
    mount: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
    oncancel: closeDialog,
    onpointerdown: (/** @type {Event} */ event) =>
      event.target === event.currentTarget && event.timeStamp - at > DOUBLE_TAP_MS && closeDialog(),
  };
  const heading = h("header", null, [
    h("h2", { id: "dialog-title" }, t(dialog.title)),
    h("button.tool.close", { onclick: closeDialog, "aria-label": t("close") }),
  ]);
  // Everything behind a modal dialog is inert, so a notice has to be inside it.
  return [null, speech, h("dialog", props, h(".stack", null, heading, dialog.body()), toast)];
}
