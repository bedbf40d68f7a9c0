// What has been typed and not sent. It outlives its text box, which a new screen can take away.

import { notify } from "./notices.js";
import { t } from "./words.js";

const TEXT_BOX = "textarea, input:not([type=radio], [type=checkbox], [type=range])";

/** @type {Map<string, string>} */
const drafts = new Map();
/** The box being typed in, until a click or a key says that the typing is over. @type {HTMLInputElement | null} */
let active = null;
/** The last box whose stray keys were explained. @type {HTMLInputElement | null} */
let explained = null;

export const hasDrafts = () => [...drafts.values()].some(Boolean);

export function forgetDrafts() {
  drafts.clear();
  active = null;
}

/** Replaces a box's text and its draft. @param {HTMLInputElement} box @param {string} text */
export function setText(box, text) {
  box.value = text;
  if (box.dataset.draft) drafts.set(box.dataset.draft, text);
}

/**
 * The props of a text box that takes over the text, and the focus, of the last one with this key.
 * @param {string} key
 */
export function draftBox(key) {
  const restore = (/** @type {HTMLInputElement} */ box) => {
    const text = drafts.get(key) ?? box.value;
    if (box.value !== text) box.value = text;
    if (text && active?.dataset.draft === key && !active.isConnected) (active = box).focus();
  };
  return { key: `draft ${key}`, "data-draft": key, updated: restore };
}

/** The rest of a sentence whose box has gone is added to its draft. @param {KeyboardEvent} event */
function catchStrayKey(event) {
  const box = active;
  const { key } = event;
  if (["Enter", "Escape", "Tab"].includes(key)) active = null;
  if (!box?.value || key === "Tab" || event.metaKey || (event.ctrlKey && !event.altKey)) return;
  if (/** @type {Element} */ (event.target).matches(TEXT_BOX)) return;
  event.preventDefault();
  event.stopPropagation();
  if (key.length === 1) setText(box, box.value + key);
  if (active && explained !== box) notify(t("typing.kept"), 8000);
  explained = box;
}

/** From here on, a `keydown` listener on the window never hears a key that was meant for a text box. */
export function guardTyping() {
  addEventListener("input", ({ target }) => {
    const box = /** @type {HTMLInputElement} */ (target);
    if (!box.matches(TEXT_BOX)) return;
    active = box;
    if (box.dataset.draft) drafts.set(box.dataset.draft, box.value);
  });
  const stopTyping = (/** @type {Event} */ { target }) => target !== active && (active = null);
  for (const type of ["pointerdown", "click", "submit"]) addEventListener(type, stopTyping, true);
  addEventListener("keydown", catchStrayKey, true);
  document.addEventListener("keydown", (event) => {
    if (/** @type {Element} */ (event.target).matches(TEXT_BOX)) event.stopPropagation();
  });
}
