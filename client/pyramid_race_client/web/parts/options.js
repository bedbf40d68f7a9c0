// A lobby's options: in words for everyone, and as a form for the host.

/** @import { Child } from "../page/dom.js" */
/** @import { Changes, Options, Preset, Room } from "../protocol.js" */
/** @import { RoomState } from "../state/room.js" */
import { presetOf } from "../game/game.js";
import { request, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { closeDialog, openDialog } from "../page/notices.js";
import { duration, hasWords, number, t } from "../page/words.js";
import { OPTIONS, PRESET_NAMES, PRESETS, RULE_NAMES } from "../protocol.js";
import { button, panel, segments } from "./controls.js";
import { presetName, ruleSentences } from "./presets.js";
import { applyTexts, textFaults, textOption } from "./text-options.js";

/** @typedef {keyof Options} Name */

/** The seconds that the form offers. A value set by another client is offered too. */
const USUAL_SECONDS = [0, 3, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
/** For the options that the usual values do not suit. @type {Partial<Record<Name, number[]>>} */
const OWN_VALUES = {
  time_limit: [60, 120, 180, 300, 600, 900, 1800, 3600],
  finish_window: [10, 30, 60, 120, 300],
  players: [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 25, 30, 40, 50, 100, 200, 500, 1000],
};

/** Whether the host runs the room as an event. @param {Room} info */
export const isEvent = (info) => info.options.start_by === "host";

/** What a lobby shows beside its rules. An event's seats never run out. @param {Room} info @returns {Name[]} */
const mainOptions = (info) =>
  isEvent(info) ? ["deals", "rounds", "teams", "format"] : ["deals", "rounds", "players"];

/** What goes under "More": the rules one by one, then the others by kind. @param {Room} info */
function otherOptions(info) {
  const names = /** @type {Name[]} */ (Object.keys(OPTIONS));
  const byKind = ["count", "seconds", "choice", "switch"].flatMap((kind) =>
    names.filter((name) => OPTIONS[name].kind === kind),
  );
  // `winnable` is the older way to say `deals`.
  const leftOut = [...mainOptions(info), "winnable", session.server?.private && "public"];
  return [...new Set([...RULE_NAMES, ...byKind])].filter((name) => !leftOut.includes(name));
}

/** @param {Name} name @param {Options} options @returns {unknown[]} */
function offeredValues(name, options) {
  const option = OPTIONS[name];
  if (option.kind === "switch") return [true, false];
  if (option.kind === "choice") {
    return option.choices.filter(
      (value) => !(name === "spectate" && options.public && value === "open"),
    );
  }
  const [low, high] = option.range;
  const usual =
    OWN_VALUES[name] ??
    (option.kind === "count"
      ? Array.from({ length: high - low + 1 }, (_, at) => low + at)
      : USUAL_SECONDS.filter((time) => low <= time && time <= high));
  const numbers = [...new Set([...usual, Number(options[name] ?? usual[0])])].sort((a, b) => a - b);
  return option.can_be_off ? [null, ...numbers] : numbers;
}

/** @param {Room} info */
function optionsInWords({ options }) {
  const sentences = [
    ...ruleSentences(options),
    t(`option.rank_by.${options.rank_by}.help`),
    t("rules.time_limit", { time: duration(options.time_limit) }),
    options.finish_window !== null &&
      t("rules.finish_window", { time: duration(options.finish_window) }),
    options.rounds > 1 && t(`option.format.${options.format}.help`),
    options.teams > 0 && t("option.teams.help"),
    .../** @type {const} */ (["retry", "undo", "hints", "credit"]).map(
      (name) => options[name] && t(`option.${name}.help`),
    ),
    options.spectate !== "open" && t(`option.spectate.${options.spectate}.help`),
  ];
  return h(
    "ul.sentences",
    null,
    sentences.map((sentence) => sentence && h("li", null, sentence)),
  );
}

/** @param {Name} name @param {unknown} value */
function valueName(name, value) {
  if (value === null || typeof value === "boolean") return t(value ? "value.on" : "value.off");
  if (OPTIONS[name].kind === "seconds") return duration(Number(value));
  const key = `option.${name}.${value}`;
  return hasWords(key) ? t(key) : number(Number(value));
}

/** @returns {Changes[]} */
const unanswered = () => screenState("unanswered options", () => []);

/** A change is shown from when it is made, not from when the server answers. @param {Room} info @returns {Options} */
const shownOptions = (info) => Object.assign({}, info.options, ...unanswered());

/** @param {Changes} options */
async function change(options) {
  const waiting = unanswered();
  waiting.push(options);
  await request({ type: "configure", options });
  waiting.splice(waiting.indexOf(options), 1);
}

/** Teams and a knockout do not combine, so choosing one ends the other. @param {Name} name @param {unknown} value */
function choose(name, value) {
  if (value === "knockout") return change({ format: value, teams: 0 });
  return change({ [name]: value, ...(name === "teams" && value ? { format: "points" } : {}) });
}

/** @template T @param {string} label @param {[T, string][]} choices @param {T} chosen @param {(choice: T) => unknown} pick */
function menu(label, choices, chosen, pick) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    pick(choices[target.selectedIndex][0]);
  return h(
    "select.field",
    { "aria-label": label, value: choices.find(([choice]) => choice === chosen)?.[1], onchange },
    choices.map(([, text]) => h("option", { key: text }, text)),
  );
}

/** @param {Name} name @param {Options} options @param {number} mostSegments More values get a menu. */
function optionControl(name, options, mostSegments) {
  /** @type {[unknown, string][]} */
  const choices = offeredValues(name, options).map((value) => [value, valueName(name, value)]);
  const control = choices.length > mostSegments ? menu : segments;
  return control(t(`option.${name}`), choices, options[name], (value) => choose(name, value));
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

/** The host's form for the options under "More". Each change is sent as it is made. */
function editOptions() {
  const done = async () => (await applyTexts()) && closeDialog();
  openDialog("options", () => {
    const { room } = session;
    if (!room) return [];
    const options = shownOptions(room.info);
    const line = (/** @type {Name} */ name) => {
      const help = `option.${name}.${options[name]}.help`;
      return optionLine(name, optionControl(name, options, 4), hasWords(help) ? help : undefined);
    };
    return [
      h(".options", null, [
        optionLine("title", textOption(room, "title")),
        otherOptions(room.info).map(line),
        optionLine("seed", textOption(room, "seed")),
        optionLine("deck", textOption(room, "deck")),
      ]),
      verdict(room),
      h(".row.end", null, freshDealsButton(room), button(t("done"), done, { class: "primary" })),
    ];
  });
}

/** @param {RoomState} room */
function freshDealsButton({ info }, props = {}) {
  const fresh = () => change({ seed: null, deck: null });
  return info.chosen_deal && button(t("options.fresh_deals"), fresh, props);
}

/** Whether the deal that the host chose can be won. @param {RoomState} room */
function verdict({ you }) {
  return you.verdict && h("p.note.caution", { role: "status" }, t(`verdict.${you.verdict}`));
}

/** The few options that matter most, which the host changes in place. @param {RoomState} room */
export function optionsPanel(room) {
  const { info } = room;
  const { isHost } = session;
  const options = shownOptions(info);
  const preset = presetOf(options);
  /** @type {[Preset | undefined, string][]} */
  const presets = [...new Set([...PRESET_NAMES, preset])].map((each) => [
    each,
    t(`preset.${each ?? "custom"}`),
  ]);
  const fact = (/** @type {string} */ label, /** @type {Child} */ value) =>
    h("div", null, h("dt", null, label), h("dd", null, value));
  const optionFact = (/** @type {Name} */ name) =>
    fact(
      t(`option.${name}`),
      isHost ? optionControl(name, options, 0) : valueName(name, options[name]),
    );
  return panel(".rules", null, [
    h("h2.spoken", null, t("options")),
    h("dl.main-options", { class: isHost && "editable" }, [
      fact(
        t("rules"),
        isHost
          ? menu(t("rules"), presets, preset, (chosen) => chosen && change(PRESETS[chosen]))
          : presetName(options),
      ),
      mainOptions(info)
        .filter((name) => name !== "deals" || !info.chosen_deal)
        .map(optionFact),
    ]),
    h("p.note", null, [
      t(preset ? `preset.${preset}.help` : `option.goal.${options.goal}.help`),
      " ",
      t(
        info.chosen_deal ? `chosen_deal.${info.chosen_deal}` : `option.deals.${options.deals}.help`,
      ),
    ]),
    verdict(room),
    ...textFaults(),
    isHost
      ? h(".row", null, [
          button(t("options.more"), editOptions, { class: "small", icon: "settings" }),
          freshDealsButton(room, { class: "small" }),
        ])
      : h("details", null, h("summary", null, t("options.more")), optionsInWords(info)),
  ]);
}
