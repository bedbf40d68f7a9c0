// The options that the host types: a title, a seed and a deck.

/** @import { RoomState } from "../state/room.js" */
import { deckFault } from "../game/deck-fault.js";
import { screenState, session } from "../page/app.js";
import { h, redraw } from "../page/dom.js";
import { explain } from "../page/notices.js";
import { recall, remember } from "../page/tab-memory.js";
import { moveName, t } from "../page/words.js";
import { Denied } from "../state/connection.js";

/** @typedef {"title" | "seed" | "deck"} Name */

const NAMES = /** @type {const} */ (["title", "seed", "deck"]);
/** Keeps a request under the server's limit on a message, at three bytes a character. */
const LONGEST_TEXT = 1200;

/**
 * `typed` is null unless it awaits applying, and `fault` says why the server refused it.
 * @param {Name} name
 * @returns {{typed: string | null, fault: string, applying: Promise<boolean> | null}}
 */
const fieldOf = (name) =>
  screenState(`option ${name}`, () => ({ typed: null, fault: "", applying: null }));

/** @param {Name} name @param {string} text @param {Denied} refusal */
function faultInWords(name, text, refusal) {
  if (refusal.code !== "bad_option") return explain(refusal);
  if (name === "seed") return t("options.bad_seed");
  const fault = deckFault(text);
  if (!fault) return t("error.bad_option");
  if (fault.kind === "unknown") return t("deck.unknown", fault);
  const cards = fault.cards.slice(0, 8).map(moveName).join(" ") + (fault.cards[8] ? " …" : "");
  return t(`deck.${fault.kind}`, { ...fault, cards, count: fault.cards.length });
}

/** Sends what was typed, if anything. @param {Name} name @returns {Promise<boolean>} */
async function apply(name) {
  const field = fieldOf(name);
  const text = field.typed;
  if (text === null) return true;
  // Emptying the deck's field must not take away a seed, nor the other way round.
  if (name !== "title" && !text.trim() && session.room?.info.chosen_deal !== name) {
    Object.assign(field, { typed: null, fault: "" });
    return true;
  }
  const send = async () => {
    try {
      await session.ask({ type: "configure", options: { [name]: text.trim() ? text : null } });
      if (session.room && name !== "title") remember(session.room.info.code, name, text);
      if (field.typed === text) field.typed = null;
      field.fault = "";
    } catch (error) {
      if (!(error instanceof Denied)) throw error;
      field.fault = faultInWords(name, text, error);
    }
    field.applying = null;
    redraw();
    return !field.fault;
  };
  return (field.applying ??= send());
}

/** Resolves to whether the server took everything that was typed. */
export async function applyTexts() {
  return (await Promise.all(NAMES.map(apply))).every(Boolean);
}

/** What was typed and refused, for a host who has closed the form. */
export const textFaults = () =>
  NAMES.map(fieldOf).map(({ fault }) => fault && h("p.note.loss", null, fault));

/** A field that is applied by Enter and on leaving it. @param {RoomState} room @param {Name} name */
export function textOption({ info }, name) {
  const field = fieldOf(name);
  // The server sends a seed or deck to nobody before the race is over, not even back to its host.
  const chosen = info.chosen_deal === name;
  const applied = name === "title" ? info.title : chosen ? recall(info.code, name) : null;
  const props = {
    value: field.typed ?? applied ?? "",
    placeholder: chosen ? t("options.chosen_elsewhere") : null,
    maxlength: LONGEST_TEXT,
    dir: "auto",
    autocomplete: "off",
    enterkeyhint: "done",
    ...(name !== "title" && { spellcheck: "false", autocapitalize: "off" }),
    "aria-label": t(`option.${name}`),
    "aria-invalid": Boolean(field.fault),
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => (field.typed = target.value),
    onchange: () => apply(name),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      apply(name);
    },
  };
  // A one-line field would join a pasted file's comments to its cards.
  return h(".typed", null, [
    name === "deck" ? h("textarea.field", { ...props, rows: 3 }) : h("input.field", props),
    field.fault && h("p.note.loss", { role: "alert" }, field.fault),
  ]);
}
