// The small pieces that every screen is made of.

/** @import { Child, Props } from "../page/dom.js" */
/** @import { Icon } from "./artwork.js" */
import { address, go } from "../page/app.js";
import { h } from "../page/dom.js";
import { explain, notify, openDialog } from "../page/notices.js";
import { draftBox, setText } from "../page/typing.js";
import { t } from "../page/words.js";
import { Denied } from "../state/connection.js";
import { icon } from "./artwork.js";

/** The refusals after which trying again may help. */
const PASSING_ERRORS = ["offline", "unavailable", "too_fast", "server_full", "internal"];

/** @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {Props & {icon?: Icon}} props */
export function button(label, onclick, { icon: name, ...props } = {}) {
  return h("button.button", { type: "button", onclick, ...props }, name && icon(name), label);
}

/** A button that shows only its icon. @param {Icon} name @param {string} label @param {() => unknown} onclick */
export function tool(name, label, onclick, props = {}) {
  return h(
    "button.tool",
    { type: "button", onclick, "aria-label": label, title: label, ...props },
    icon(name),
  );
}

/** A link within the app. @param {string} path @param {Props | null} props @param {...Child} children */
export function link(path, props, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(path);
  };
  return h("a", { href: address(path), onclick, ...props }, children);
}

/** @param {string} selector @param {string | null} title @param {...(Child | Child[])} children */
export function panel(selector, title, ...children) {
  return h(`section.panel.stack${selector}`, null, title && h("h2", null, title), ...children);
}

/**
 * Radio buttons drawn as one bar.
 * @template T
 * @param {string} label
 * @param {[T, string][]} choices
 * @param {T} chosen
 * @param {(choice: T) => unknown} choose
 */
export function segments(label, choices, chosen, choose) {
  const segment = (/** @type {[T, string]} */ [choice, text]) =>
    h("label", null, [
      h("input", {
        type: "radio",
        name: label,
        checked: choice === chosen,
        onchange: () => choose(choice),
      }),
      h("span", null, text),
    ]);
  return h(".segments", { role: "radiogroup", "aria-label": label }, choices.map(segment));
}

/**
 * `segments` under a heading.
 * @template T
 * @param {string} label
 * @param {readonly T[]} choices
 * @param {(choice: T) => string} nameOfChoice
 * @param {T} chosen
 * @param {(choice: T) => unknown} choose
 */
export function choiceGroup(label, choices, nameOfChoice, chosen, choose) {
  const named = choices.map(
    (choice) => /** @type {[T, string]} */ ([choice, nameOfChoice(choice)]),
  );
  return h(".stack.tight", null, h("h3", null, label), segments(label, named, chosen, choose));
}

/**
 * One text field and its button. The field is emptied if `submit` resolves to true.
 * With a `draft` key, what is typed is kept when the screen changes.
 * @param {Props & {draft?: string}} field
 * @param {Child} action
 * @param {(text: string) => unknown} submit
 */
export function entryForm({ draft, ...field }, action, submit) {
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (
      /** @type {HTMLFormElement} */ (event.target)[0]
    );
    const text = input.value;
    if ((await submit(text)) === true && input.value === text) setText(input, "");
  };
  const input = h("input.field", {
    autocomplete: "off",
    dir: "auto",
    required: true,
    ...(draft && draftBox(draft)),
    ...field,
  });
  return h("form.entry", { onsubmit }, input, action);
}

/** The props of a field for a code. */
export const CODE_FIELD = {
  placeholder: "XXXX-XXXX",
  autocapitalize: "characters",
  spellcheck: "false",
  class: "code",
};

/**
 * A table of figures, which scrolls sideways if it must. Its second column heads each row.
 * @param {string} label
 * @param {string[]} headings
 * @param {{cells: (Child | Child[])[], yours?: boolean}[]} rows
 */
export function figures(label, headings, rows) {
  const body = rows.map(({ cells, yours }) =>
    h(
      "tr",
      { class: yours && "yours" },
      cells.map((cell, at) =>
        at === 1 ? h("th", { scope: "row" }, cell) : h("td", { "data-label": headings[at] }, cell),
      ),
    ),
  );
  const head = h(
    "tr",
    null,
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  return h(
    ".figures",
    { role: "group", "aria-label": label, tabindex: 0 },
    h("table", null, h("thead", null, head), h("tbody", null, body)),
  );
}

/** Stands in for what is still loading, or could not be. @param {{error: unknown, reload: () => void}} state */
export function pending({ error, reload }, text = t("loading")) {
  if (!error) return h("p.waiting", { role: "status" }, text);
  const final = error instanceof Denied && !error.retryMs && !PASSING_ERRORS.includes(error.code);
  return h(
    ".stack.centred",
    { role: "alert" },
    h("p", null, explain(error)),
    final ? link("", { class: "button" }, t("home")) : button(t("retry"), reload),
  );
}

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page on plain HTTP has no clipboard API.
    const write = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    // Safari copies only while something is selected.
    const field = Object.assign(document.createElement("textarea"), {
      value: text,
      readOnly: true,
      className: "spoken",
      oncopy: write,
    });
    (document.querySelector("dialog") ?? document.body).append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    focused?.focus();
    if (!copied) return openDialog("copy.by_hand", () => [h("p.copyable", null, text)]);
  }
  notify(t("copy.done"), 2000);
}
