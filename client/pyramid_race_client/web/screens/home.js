// The first screen: a name, and every way into a race.

/** @import { ListedRoom, Request } from "../protocol.js" */
/** @import { Icon } from "../parts/artwork.js" */
import { attempt, go, quickMatch, request, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { confirmFirst, notify } from "../page/notices.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { face, icon } from "../parts/artwork.js";
import { button, CODE_FIELD, entryForm, link, nameOf, panel } from "../parts/controls.js";
import { frame, rename } from "../parts/frame.js";
import { lessons } from "../parts/how-to-play.js";
import { presetChoice, presetName, ruleSentences } from "../parts/options.js";
import { DEFAULT_PRESET, LEVELS, PRESETS } from "../protocol.js";
import { cleanCode } from "../state/routes.js";

const BOTS = 3;

/** The name as typed so far. */
const draft = () =>
  screenState("name", () => ({
    name: /** @type {string | null} */ (null),
    saving: Promise.resolve(true),
  }));

function saveName() {
  const typed = draft();
  const name = typed.name?.trim() || saved.name;
  typed.saving = typed.saving.then(() => rename(name));
  return typed.saving;
}

/** Settles the name, then goes on. @param {() => unknown} action */
function begin(action) {
  attempt("begin", async () => (await saveName()) && action());
}

function raceBots() {
  /** @type {Request[]} */
  const bots = Array(BOTS).fill({ type: "add_bot", level: saved.level });
  const options = { ...PRESETS[saved.preset], players: BOTS + 1 };
  return request({ type: "create", options }, ...bots, { type: "ready" });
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

/** Leaves the saved player behind, for a shared computer. */
export function newPlayerButton() {
  const startAfresh = () => session.startAfresh();
  return h(
    "button.text-button",
    { onclick: () => confirmFirst("name.new_player", startAfresh, { name: saved.name }) },
    t("name.not_you"),
  );
}

function nameField() {
  const typed = draft();
  const props = {
    id: "name",
    value: saved.named ? saved.name : "",
    placeholder: saved.name,
    autocomplete: "nickname",
    dir: "auto",
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => (typed.name = target.value),
    onchange: saveName,
  };
  return h(".stack.tight", null, [
    h(
      ".row.apart",
      null,
      h("label.label", { for: "name" }, t("name.yours")),
      saved.named && newPlayerButton(),
    ),
    h("input.field", props),
  ]);
}

/** @param {Icon} picture @param {string} key @param {() => unknown} action */
function menuItem(picture, key, action, style = "") {
  return h("button.menu-item", { class: style, onclick: () => begin(action) }, [
    icon(picture),
    h("span", null, h("b", null, t(key)), h("small", null, t(`${key}.help`))),
  ]);
}

function menu() {
  const { preset } = saved;
  const rules = PRESETS[preset] ?? PRESETS[DEFAULT_PRESET];
  const join = (/** @type {string} */ text) => {
    const code = cleanCode(text);
    if (code) begin(() => go(`r/${code}`));
    else notify(t("error.no_such_room"));
  };
  return panel(".start", null, [
    nameField(),
    h(".stack.tight", null, [
      h("p.label", null, t("rules")),
      presetChoice(preset, (chosen) => (saved.preset = chosen)),
      h("p.note.preset-help", null, ruleSentences(rules).join(" ")),
    ]),
    h(".stack.tight", null, [
      menuItem(
        "people",
        "home.create",
        () => request({ type: "create", options: rules }),
        "primary",
      ),
      h(".entry", null, menuItem("bot", "home.bots", raceBots), levelChoice()),
      !session.server?.private && menuItem("bolt", "home.quick", () => quickMatch(preset)),
    ]),
    h(".stack.tight", null, [
      h("label.label", { for: "code" }, t("home.have_code")),
      entryForm({ ...CODE_FIELD, id: "code" }, h("button.button", null, t("join")), join),
    ]),
  ]);
}

/** @param {import("../protocol.js").Queued} queued */
function searching({ preset, offer_bots }) {
  const withBots = () => attempt("bots", () => session.queue(preset, { bots: true }));
  return panel(".start.centred.searching", t("home.quick"), [
    h("p.waiting", { role: "status" }, t("quick.searching", { preset: t(`preset.${preset}`) })),
    h("p.note", { role: "status" }, offer_bots && t("quick.nobody")),
    h(".row", null, [
      offer_bots && button(t("quick.bots"), withBots, { class: "primary", icon: "bot" }),
      button(t("cancel"), () => session.unqueue(), {
        mount: (/** @type {HTMLElement} */ element) => element.focus(),
      }),
    ]),
  ]);
}

/** @param {ListedRoom} room */
function listed({ code, phase, options, names, seated, watchers }) {
  const facts = [
    presetName(options),
    t(`phase.${phase}`),
    `${seated}/${options.players}`,
    watchers && t("watching", { count: watchers }),
  ];
  const open = phase === "lobby" && seated < options.players;
  const enter = (/** @type {string} */ query) => () => begin(() => go(`r/${code}${query}`));
  return h("li.listed", { key: code }, [
    h("div", null, [
      h(
        "p",
        null,
        names.length
          ? names.map((name, at) => [at > 0 && ", ", nameOf({ name })])
          : t("home.empty_room"),
      ),
      h("p.note", null, facts.filter(Boolean).join(" · ")),
    ]),
    open && button(t("join"), enter(""), { class: "small" }),
    button(t("watch"), enter("?watch"), { class: "small" }),
  ]);
}

export function homeScreen() {
  const open = !session.server?.private;
  const { listing, queued } = session;
  const page = (/** @type {Icon} */ picture, /** @type {string} */ view) =>
    link(`?${view}`, { class: "button" }, icon(picture), t(view));
  const cards = ["Kh", "8s", "5d", "Qc", "Ah", "7s"].map((card, place) =>
    h(".sample", { class: place < 3 && "covered" }, face(card)),
  );
  return frame({ name: "home" }, [
    h(".welcome", null, [
      h(".emblem-cards", { "aria-hidden": true }, cards),
      h("h1", null, t("home.title")),
      h("p", null, t("home.lead")),
    ]),
    queued ? searching(queued) : menu(),
    h(
      "nav.pages",
      null,
      open && page("day", "daily"),
      open && page("cup", "leaderboard"),
      page("person", "profile"),
    ),
    open &&
      listing.length > 0 &&
      panel(".wide", t("home.public"), h("ul.listing", null, listing.map(listed))),
    panel(".wide", t("howto.title"), lessons()),
  ]);
}
