// The first screen: a name, and every way into a race.

/** @import { Changes, ListedRoom, Queued, Request } from "../protocol.js" */
/** @import { Icon } from "../parts/artwork.js" */
import { attempt, go, leaveRoom, quickMatch, request, screenState, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { lazy } from "../page/lazy.js";
import { notify } from "../page/notices.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { face, icon } from "../parts/artwork.js";
import { button, CODE_FIELD, entryForm, link, panel } from "../parts/controls.js";
import { frame, wayBack } from "../parts/frame.js";
import { newPlayerButton, rename, storageWarning } from "../parts/identity.js";
import { levelChoice, presetChoice, presetName, ruleSentences } from "../parts/presets.js";
import { nameOf } from "../parts/wording.js";
import { DEFAULT_PRESET, PRESETS } from "../protocol.js";
import { cleanCode } from "../state/routes.js";

const BOTS = 3;
/** @type {Changes} */
const PRACTICE = {
  players: 1,
  undo: true,
  hints: true,
  retry: true,
  countdown: 1,
  time_limit: 3600,
};

const eventForm = lazy(() => import("../parts/event-form.js"));

const chosenPreset = () => (saved.preset in PRESETS ? saved.preset : DEFAULT_PRESET);

/** Nobody is stuck for good, and nobody waits long for those who try again. @returns {Changes} */
const lobbyOptions = () => ({ preset: chosenPreset(), retry: true, finish_window: 60 });

/** @returns {Pick<Changes, "deals">} */
const dealsAgainstBots = () =>
  !saved.hasWon && chosenPreset() === DEFAULT_PRESET ? { deals: "easy" } : {};

/** The name as typed and not yet saved. */
const draft = () => screenState("name", () => ({ name: "", saving: Promise.resolve(true) }));

function saveName() {
  const typed = draft();
  const { name } = typed;
  typed.saving = typed.saving.then(async () => {
    const done = await rename(name.trim() || saved.name);
    if (done && typed.name === name) typed.name = "";
    return done;
  });
  return typed.saving;
}

/** Settles the name, then goes on. @param {() => unknown} action */
function begin(action) {
  attempt("begin", async () => (await saveName()) && action());
}

function raceBots() {
  /** @type {Request[]} */
  const bots = Array(BOTS).fill({ type: "add_bot", level: saved.level });
  const options = { ...lobbyOptions(), ...dealsAgainstBots(), players: BOTS + 1 };
  return request({ type: "create", options }, ...bots, { type: "ready" });
}

/** The guided deal ends in a race, unless it is skipped. @param {boolean} finished */
export function afterGuide(finished) {
  go("");
  if (finished) raceBots();
}

const practise = () =>
  request({ type: "create", options: { preset: chosenPreset(), ...PRACTICE } }, { type: "start" });

const createLobby = () => request({ type: "create", options: lobbyOptions() });

const hostEvent = () =>
  eventForm.load().then(
    (form) => form.showEventForm(lobbyOptions()),
    () => notify(t("trouble.load")),
  );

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
    storageWarning(),
  ]);
}

/** @param {Icon} picture @param {string} key @param {() => unknown} action */
function menuItem(picture, key, action, style = "") {
  return h("button.menu-item", { class: style, onclick: () => begin(action) }, [
    icon(picture),
    h("span", null, h("b", null, t(key)), h("small", null, t(`${key}.help`))),
  ]);
}

/** The rules and the bots' level: one line, until someone wants to change them. */
function gameChoices() {
  const preset = chosenPreset();
  const summary = t("home.choices", {
    preset: t(`preset.${preset}`),
    level: t(`level.${saved.level}`),
  });
  return h("details.choices", null, [
    h("summary", null, summary),
    h(".stack.tight", null, [
      presetChoice(preset, (chosen) => (saved.preset = chosen)),
      h("p.note", null, ruleSentences(PRESETS[preset]).join(" ")),
      h("label.row.apart.label", null, t("bots.level"), levelChoice()),
    ]),
  ]);
}

function menu() {
  const join = (/** @type {string} */ text) => {
    const code = cleanCode(text);
    if (code) begin(() => go(`r/${code}`));
    else notify(t("error.no_such_room"));
  };
  return panel(".start", null, [
    nameField(),
    h(".menu", null, [
      menuItem("bot", "home.bots", raceBots, "primary"),
      menuItem("people", "home.create", createLobby),
      !session.server?.private && menuItem("bolt", "home.quick", () => quickMatch(chosenPreset())),
      menuItem("hint", "home.practice", practise),
      menuItem("screen", "home.event", hostEvent),
    ]),
    gameChoices(),
    h(".stack.tight", null, [
      h("label.label", { for: "code" }, t("home.have_code")),
      entryForm({ ...CODE_FIELD, id: "code" }, h("button.button", null, t("join")), join),
    ]),
  ]);
}

/** @param {Queued} queued */
function searching({ preset, offer_bots, here = 0 }) {
  const details = { levels: Array(BOTS).fill(saved.level), retry: true, ...dealsAgainstBots() };
  const withBots = () => attempt("bots", () => session.queue(preset, { bots: true, ...details }));
  const company = [
    here > 0 && t("quick.here", { count: here }),
    offer_bots && t(here ? "quick.nobody" : "quick.alone"),
  ];
  return panel(".start.centred.searching", t("home.quick"), [
    h("p.waiting", { role: "status" }, t("quick.searching", { preset: t(`preset.${preset}`) })),
    h("p.note", { role: "status" }, company.filter(Boolean).join(" ")),
    h(".row.centred", null, [
      offer_bots && button(t("quick.bots"), withBots, { class: "primary", icon: "bot" }),
      button(t("cancel"), () => session.unqueue(), {
        mount: (/** @type {HTMLElement} */ element) => element.focus(),
      }),
    ]),
  ]);
}

/** The one thing to do before any other: to go back to one's room, or to learn the game. */
function offer() {
  const back = wayBack({ class: "button primary" });
  if (back) {
    return h(".offer", null, [
      h("p", null, t(session.room?.racing ? "home.racing" : "home.in_room")),
      h(".row", null, back, session.room && button(t("room.leave"), leaveRoom)),
    ]);
  }
  if (saved.taught || saved.hasWon) return null;
  return h(".offer", null, [
    h("p", null, t("home.learn.ask")),
    h(".row", null, [
      link("?learn", { class: "button" }, t("home.learn")),
      h("button.text-button", { onclick: () => (saved.taught = true) }, t("home.learn.skip")),
    ]),
  ]);
}

/** @param {ListedRoom} room */
function listed({ code, kind, phase, options, names, seated, watchers }) {
  const facts = [
    presetName(options),
    t(`phase.${phase}`),
    `${seated}/${options.players}`,
    watchers && t("watching", { count: watchers }),
  ];
  const open = kind === "lobby" && ["lobby", "results"].includes(phase) && seated < options.players;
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
      !queued && offer(),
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
  ]);
}
