// A lobby's options: in words for everyone, and as a form for the host.

/** @import { Child } from "../page/dom.js" */
/** @import { Changes, Options, Preset, Room, Rules } from "../protocol.js" */
import { presetOf } from "../game/game.js";
import { request, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { closeDialog, openDialog } from "../page/notices.js";
import { duration, hasWords, t } from "../page/words.js";
import { OPTIONS, PRESET_NAMES, PRESETS, RULE_NAMES } from "../protocol.js";
import { button, entryForm, segments } from "./controls.js";

/** The seconds that the form offers. A value set by another client is offered too. */
const USUAL_SECONDS = [0, 3, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
/** For the options that the usual ones do not suit. @type {Partial<Record<keyof Options, number[]>>} */
const OWN_SECONDS = {
  time_limit: [60, 120, 180, 300, 600, 900, 1800, 3600],
  finish_window: [10, 30, 60, 120, 300],
};

/** The form has the rules first, then the other options by kind. */
const FORM_ORDER = new Set([
  ...RULE_NAMES,
  ...["count", "seconds", "choice", "switch"].flatMap((kind) =>
    /** @type {(keyof Options)[]} */ (Object.keys(OPTIONS)).filter(
      (name) => OPTIONS[name].kind === kind,
    ),
  ),
]);

/** @param {keyof Options} name @returns {unknown[]} */
function offeredValues(name) {
  const option = OPTIONS[name];
  if (option.kind === "switch") return [true, false];
  if (option.kind === "choice") return option.choices;
  const [low, high] = option.range;
  const numbers =
    option.kind === "count"
      ? Array.from({ length: high - low + 1 }, (_, at) => low + at)
      : (OWN_SECONDS[name] ?? USUAL_SECONDS).filter((time) => low <= time && time <= high);
  return option.can_be_off ? [null, ...numbers] : numbers;
}

/** @param {Rules} rules */
export const presetName = (rules) => t(`preset.${presetOf(rules) ?? "custom"}`);

/** @template {string | undefined} T @param {T} chosen @param {(preset: Preset) => unknown} choose */
export function presetChoice(chosen, choose) {
  /** @type {[string | undefined, string][]} */
  const choices = PRESET_NAMES.map((preset) => [preset, t(`preset.${preset}`)]);
  return segments(t("rules"), choices, chosen, (preset) => choose(/** @type {Preset} */ (preset)));
}

/** @param {Rules} rules */
export function ruleSentences(rules) {
  return RULE_NAMES.map((name) => t(`option.${name}.${rules[name]}.help`));
}

/** @param {Room} room */
export function optionsInWords({ options, chosen_deal }) {
  const sentences = [
    ...ruleSentences(options),
    t(`option.rank_by.${options.rank_by}.help`),
    t("rules.time_limit", { time: duration(options.time_limit) }),
    options.finish_window !== null &&
      t("rules.finish_window", { time: duration(options.finish_window) }),
    options.rounds > 1 && t("rules.rounds", { count: options.rounds }),
    options.undo && t("option.undo.help"),
    options.credit && t("option.credit.help"),
    options.spectate !== "open" && t(`option.spectate.${options.spectate}.help`),
    chosen_deal
      ? t(`chosen_deal.${chosen_deal}`)
      : t(options.winnable ? "rules.winnable" : "rules.any_deal"),
  ];
  return h(
    "ul.sentences",
    null,
    sentences.map((sentence) => sentence && h("li", null, sentence)),
  );
}

/** @param {keyof Options} name @param {unknown} value */
function valueName(name, value) {
  if (value === null || typeof value === "boolean") return t(value ? "value.on" : "value.off");
  if (OPTIONS[name].kind === "seconds") return duration(Number(value));
  return hasWords(`option.${name}.${value}`) ? t(`option.${name}.${value}`) : String(value);
}

/** @param {string} name @param {Child} control */
function optionLine(name, control, help = `option.${name}.help`) {
  return h(
    ".option",
    null,
    h("div", null, h("h3", null, t(`option.${name}`)), h("p.note", null, t(help))),
    control,
  );
}

/** @param {keyof Options} name @param {Options} options @param {(changes: Changes) => unknown} change */
function optionControl(name, options, change) {
  const current = options[name];
  const label = t(`option.${name}`);
  let values = offeredValues(name);
  if (name === "spectate" && options.public) values = values.filter((value) => value !== "open");
  if (!values.includes(current)) values = [...values, current];
  const choose = (/** @type {unknown} */ value) => change({ [name]: value });
  const help = `option.${name}.${current}.help`;
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    choose(values[target.selectedIndex]);
  const control =
    values.length > 4
      ? h(
          "select.field",
          { "aria-label": label, value: valueName(name, current), onchange },
          values.map((value) => h("option", null, valueName(name, value))),
        )
      : segments(
          label,
          values.map((value) => [value, valueName(name, value)]),
          current,
          choose,
        );
  return optionLine(name, control, hasWords(help) ? help : undefined);
}

/** The host's form. Each change is sent as it is made, and shown until the server has answered. */
export function editOptions() {
  /** @type {Changes[]} */
  const unanswered = screenState("unanswered options", () => []);
  const change = async (/** @type {Changes} */ options) => {
    unanswered.push(options);
    await request({ type: "configure", options });
    unanswered.splice(unanswered.indexOf(options), 1);
  };
  const dealForm = (/** @type {"seed" | "deck"} */ name) => {
    const field = {
      "aria-label": t(`option.${name}`),
      spellcheck: "false",
      autocapitalize: "off",
      onpaste: name === "deck" ? pasteDeck : null,
    };
    return optionLine(
      name,
      entryForm(field, h("button.button", null, t("options.use")), (text) =>
        change({ [name]: text }),
      ),
    );
  };
  openDialog("options", () => {
    const { room } = session;
    if (!room) return [];
    const options = Object.assign({}, room.info.options, ...unanswered);
    const offered = [...FORM_ORDER].filter((name) => name !== "public" || !session.server?.private);
    return [
      presetChoice(presetOf(options), (preset) => change(PRESETS[preset])),
      h(
        ".options",
        null,
        offered.map((name) => optionControl(name, options, change)),
        dealForm("seed"),
        dealForm("deck"),
      ),
      verdict(),
      h(".row.end", null, [
        room.info.chosen_deal &&
          button(t("options.fresh_deals"), () => change({ seed: null, deck: null })),
        button(t("done"), closeDialog, { class: "primary" }),
      ]),
    ];
  });
}

/** A one-line field would join a pasted file's comments to its cards, so the file is sent as it is. @param {ClipboardEvent} event */
function pasteDeck(event) {
  const deck = event.clipboardData?.getData("text") ?? "";
  if (deck.trim().includes("\n")) request({ type: "configure", options: { deck } });
}

/** Whether the deal that the host chose can be won. */
export function verdict() {
  const said = session.room?.you.verdict;
  return said && h("p.note.caution", { role: "status" }, t(`verdict.${said}`));
}
