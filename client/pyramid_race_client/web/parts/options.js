// A lobby's options: in words for everyone, and as a form for the host.

/** @import { Child } from "../page/dom.js" */
/** @import { Changes, Options, Preset, Room, Rules } from "../protocol.js" */
import { presetOf, PRESETS } from "../game/game.js";
import { kept, request, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { closeDialog, openDialog } from "../page/notices.js";
import { duration, hasWords, t } from "../page/words.js";
import { button, entryForm, segments } from "./controls.js";

/** What the form offers. A value set by another client is offered too. */
const CHOICES = {
  goal: ["relaxed", "strict"],
  turn: [1, 3],
  stock: ["closed", "pair", "open"],
  redeals: [0, 1, 2, 3],
  players: "100",
  rounds: "20",
  time_limit: [60, 120, 180, 300, 600, 900, 1800, 3600],
  countdown: [0, 3, 5, 10, 30, 60],
  finish_window: [null, 10, 30, 60, 120, 300],
  rank_by: ["time", "moves", "stock"],
  spectate: ["open", "guarded", "off"],
  undo: [true, false],
  winnable: [true, false],
  credit: [true, false],
  public: [true, false],
};
const TIMES = ["time_limit", "countdown", "finish_window"];

export const PRESET_NAMES = /** @type {Preset[]} */ (Object.keys(PRESETS));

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
  const names = /** @type {const} */ (["goal", "turn", "stock", "redeals"]);
  return names.map((name) => t(`option.${name}.${rules[name]}.help`));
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

/** @param {string} name @param {unknown} value */
function valueName(name, value) {
  if (value === null || typeof value === "boolean") return t(value ? "value.on" : "value.off");
  if (TIMES.includes(name)) return duration(Number(value));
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

/** @param {keyof typeof CHOICES} name @param {Options} options @param {(changes: Changes) => unknown} change */
function optionControl(name, options, change) {
  const offered = CHOICES[name];
  const current = options[name];
  const label = t(`option.${name}`);
  /** @type {unknown[]} */
  let values =
    typeof offered === "string"
      ? Array.from({ length: Number(offered) }, (_, at) => at + 1)
      : offered;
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
  const unanswered = kept("unanswered options", () => []);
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
    const names = /** @type {(keyof typeof CHOICES)[]} */ (Object.keys(CHOICES));
    const offered = names.filter((name) => name !== "public" || !session.server?.private);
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
