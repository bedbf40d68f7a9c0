// Many racers at once: the standings, and their tables side by side or one large.

/** @import { Entry, Table } from "../game/table.js" */
/** @import { View } from "../page/dom.js" */
import { screenState, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { language, t } from "../page/words.js";
import { icon, smallPyramid } from "./artwork.js";
import { segments } from "./controls.js";
import { tableView } from "./table.js";
import { nameInWords, nameOf, statusText, teamColour } from "./wording.js";

/** Beyond this many, cards would be too small to read, and only small pyramids are drawn. */
export const MOST_TABLES = 12;

/** @type {WeakMap<Table, {language: string, view: View}>} */
const pictures = new WeakMap();

/** A racer's table, drawn again only when it has changed. @param {Entry} entry */
function pictureOf({ table, gone }) {
  if (!table) return h(".faceless", null, smallPyramid(gone));
  let picture = pictures.get(table);
  if (picture?.language !== language)
    pictures.set(table, (picture = { language, view: tableView(table) }));
  return picture.view;
}

/** @param {Entry} entry */
function stateOf({ status, connected }) {
  if (status !== "racing") return status;
  return connected ? null : "disconnected";
}

/** A racer's latest reaction in the room, while it lasts. @param {Entry} entry */
function reactionOf({ player }) {
  const { room, muted } = session;
  const reaction = room?.reactions.filter((each) => each.player === player).at(-1);
  if (!room || !reaction || muted.includes(reaction.player)) return null;
  redrawIn(reaction.until - room.now());
  return h("span.reaction", { key: reaction.until }, reaction.text);
}

/**
 * A racer's place, name and progress.
 * @param {Entry} entry
 * @param {Entry[]} entries In order of standing.
 * @param {number} goal
 */
export function racerSummary(entry, entries, goal) {
  const state = stateOf(entry);
  const place = entry.place ?? entries.indexOf(entry) + 1;
  const stateText =
    state === "disconnected" ? t("status.disconnected") : statusText(entry.status, entry.ending);
  const said = t("race.progress", {
    place,
    name: nameInWords(entry, entries),
    count: entry.cleared,
    goal,
  });
  return h("span.summary", { class: state, role: "img", "aria-label": `${said}, ${stateText}` }, [
    h("span.place", { style: teamColour(entry.team) }, place),
    nameOf(entry, entries),
    h("span.cleared", null, h("b", null, entry.cleared), h("span.goal", null, `/${goal}`)),
    h("span.state", { title: stateText }, [
      state && icon(state === "won" ? "cup" : state === "disconnected" ? "offline" : "flag"),
      state && h("span", null, stateText),
    ]),
    reactionOf(entry),
    h("span.meter", { style: { "--share": entry.cleared / goal } }),
  ]);
}

/**
 * Every racer's table, or one large with the standings beside it.
 * @param {Entry[]} entries In order of standing.
 * @param {number} goal
 * @param {number | null} yourSeat
 * @param {number} count How many race, where the entries are only an excerpt.
 */
export function gallery(entries, goal, yourSeat = null, count = entries.length) {
  const shown = viewpoint();
  if (shown.mode === "all" && entries.length > 1) {
    const crowd = count > MOST_TABLES;
    // Tables stay where they are, so that the eye can rest on one; a crowd is a leaderboard.
    const order = crowd ? entries : [...entries].sort((a, b) => a.seat - b.seat);
    return tiles(
      order,
      (entry) => [
        crowd ? smallPyramid(entry.gone) : pictureOf(entry),
        pickButton(entry, racerSummary(entry, entries, goal)),
      ],
      yourSeat,
      crowd,
    );
  }
  // Someone whose game is over leaves nothing to follow.
  const leader = entries.find(({ status }) => status === "racing") ?? entries[0];
  const large = (shown.mode === "one" && entries.find(({ seat }) => seat === shown.seat)) || leader;
  const line = (/** @type {Entry} */ entry) =>
    h("li.rival", { key: entry.seat, class: entry === large && "yours" }, [
      smallPyramid(entry.gone),
      pickButton(entry, racerSummary(entry, entries, goal)),
    ]);
  const scrollToLarge = (/** @type {Element} */ felt) =>
    felt.parentElement
      ?.querySelector(".rival.yours")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  const props = { key: large.seat, role: "group", "aria-label": nameInWords(large, entries) };
  return h(".spotlight", null, [
    h(".tile.felt", { ...props, mount: scrollToLarge }, [
      pictureOf(large),
      racerSummary(large, entries, goal),
    ]),
    h("ol.rivals.all", { "aria-label": t("race.standings") }, entries.map(line)),
  ]);
}

/**
 * @param {Entry[]} entries
 * @param {(entry: Entry) => View[]} content
 * @param {number | null} yourSeat
 */
export function tiles(entries, content, yourSeat = null, crowd = false) {
  const { length } = entries;
  // A table is about as wide as it is high.
  const columns = length <= 3 ? length : Math.ceil(Math.sqrt(length));
  const props = {
    class: crowd && "crowd",
    style: {
      "--columns": columns,
      "--narrow-columns": length > 2 ? 2 : 1,
    },
    "aria-label": t("race.standings"),
    tabindex: 0,
  };
  const tile = (/** @type {Entry} */ entry) =>
    h(
      "li.tile.felt",
      { key: entry.seat, class: entry.seat === yourSeat && "yours" },
      content(entry),
    );
  return h("ul.tiles", props, entries.map(tile));
}

/** How the `gallery` looks, and which seat it shows large. */
export const viewpoint = () =>
  screenState("viewpoint", () => ({ mode: "all", seat: 0, player: "" }));

/** @param {Entry} entry @param {View} summary */
function pickButton({ seat, player }, summary) {
  const onclick = () => Object.assign(viewpoint(), { mode: "one", seat, player });
  return h("button.pick", { onclick }, summary);
}

/** Chooses how the `gallery` looks. @param {Entry[]} entries */
export function viewpointChoice(entries) {
  if (entries.length < 2) return null;
  /** @type {[string, string][]} */
  const modes = ["all", "one", "leader"].map((mode) => [mode, t(`watch.${mode}`)]);
  const shown = viewpoint();
  return segments(t("watch.view"), modes, shown.mode, (mode) => {
    const { seat, player } = shown.seat ? shown : entries[0];
    Object.assign(shown, { mode, seat, player });
  });
}
