// The rule presets and bot levels, as choices and in words.

/** @import { Preset, Rules } from "../protocol.js" */
import { presetOf } from "../game/game.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { LEVELS, PRESET_NAMES, RULE_NAMES } from "../protocol.js";
import { segments } from "./controls.js";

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

export function levelChoice() {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    (saved.level = LEVELS[target.selectedIndex]);
  const props = {
    "aria-label": t("bots.level"),
    value: saved.level,
    title: t(`level.${saved.level}.help`),
    onchange,
  };
  return h(
    "select.field",
    props,
    LEVELS.map((level) => h("option", { value: level }, t(`level.${level}`))),
  );
}
