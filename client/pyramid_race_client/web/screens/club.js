// A club: its season tables for everyone, its link for its hosts, and its settings for its owner.

/** @import { Club, SeasonEntry, SeasonEvent, SeasonTable } from "../protocol.js" */
/** @import { Change } from "../parts/club-settings.js" */
import { attempt, go, screenData, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { date, number, t } from "../page/words.js";
import { clubSettings } from "../parts/club-settings.js";
import { button, link, panel } from "../parts/controls.js";
import { frame } from "../parts/frame.js";
import { invite } from "../parts/invite.js";
import {
  awaitingTable,
  exportButtons,
  fetchTable,
  figureOrDash,
  searchableTable,
} from "../parts/kept-table.js";
import { medal } from "../parts/outcome.js";
import { nameOf } from "../parts/wording.js";

/** For the latest events. The spreadsheet has them all. */
const EVENT_COLUMNS = 10;

/** @param {SeasonTable} table */
function seasonHeading({ id, season, seasons }) {
  const title = h("h2", null, t("club.season", { season }));
  if (seasons === 1) return title;
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    go(`clubs/${id}${Number(target.value) === seasons ? "" : `?season=${target.value}`}`);
  const options = Array.from({ length: seasons }, (_, at) =>
    h(
      "option",
      { value: seasons - at },
      t(at ? "club.season" : "club.current", { season: seasons - at }),
    ),
  );
  const props = { "aria-label": t("club.seasons"), value: season, onchange };
  return h(".row.apart", null, title, h("select.field.unprinted", props, options));
}

/** @param {SeasonTable} table */
function standings({ standings, events }) {
  if (!standings.length) return h("p", null, t("club.empty"));
  const columns = [...events.keys()].filter((at) => !events[at].struck).slice(-EVENT_COLUMNS);
  const headings = [
    ...["column.place", "column.name", "club.points", "club.events", "club.wins"].map((key) =>
      t(key),
    ),
    ...columns.map((at) => `#${at + 1}`),
  ];
  const isYours = (/** @type {SeasonEntry} */ entry) =>
    [entry, ...entry.merged].some(
      ({ name, tag }) => tag === session.player?.tag && name === session.player.name,
    );
  return searchableTable(
    t("club.table"),
    headings,
    standings,
    (entry, namesakes) => [
      medal(entry.place),
      nameOf(entry, namesakes),
      h("b", null, number(entry.points)),
      entry.events,
      entry.wins,
      ...columns.map((at) => figureOrDash(entry.by_event[at])),
    ],
    isYours,
  );
}

/** @param {SeasonEvent} event @param {number} at @param {Change | null} change */
function eventLine({ report, has_report, title, held_at, people, struck }, at, change) {
  const name = [`#${at + 1} `, h("bdi", null, title ?? t("club.untitled"))];
  const toggle = () => change?.({ action: struck ? "restore" : "strike", report });
  return h("li", { key: report, class: struck && "struck" }, [
    h("div", null, [
      h("h3", null, has_report ? link(`reports/${report}`, null, ...name) : name),
      h("p.note", null, [
        `${date(held_at)} · ${t("report.racers", { count: people })}`,
        struck && h("small.badge", null, t("club.struck")),
      ]),
    ]),
    change &&
      button(t(struck ? "club.restore" : "club.strike"), toggle, { class: "small unprinted" }),
  ]);
}

/** @param {string} code */
const roomPanel = (code) =>
  panel(".unprinted", t("club.room"), [invite(code), h("p.note", null, t("club.room.help"))]);

/** @param {string} id @param {number | null} season Null is the current one. */
export function clubScreen(id, season) {
  const query = season ? `?season=${season}` : "";
  const state = screenData(
    "table",
    () =>
      /** @type {Promise<SeasonTable>} */ (fetchTable(`clubs/${id}.json${query}`, "no_such_club")),
  );
  const own = screenData("club", () => session.ask({ type: "get_club", club: id }));
  const table = state.value;
  if (!table) return awaitingTable(state);

  /** @type {Change} */
  const change = (fields) =>
    attempt(JSON.stringify(fields), async () => {
      own.value = await session.ask({ type: "change_club", club: id, ...fields });
      if (fields.action === "delete") go("");
      else state.reload();
    });
  /** @type {Club | null} */
  const club = own.value;
  const owns = club?.role === "owner";
  const events = table.events.map((event, at) => eventLine(event, at, owns ? change : null));
  return frame({ name: "kept", title: table.name }, [
    h("header.stack.tight", null, [
      h("h1", null, h("bdi", null, table.name)),
      h(".row.apart", null, [
        club?.code &&
          link(`r/${club.code}`, { class: "button primary unprinted" }, t("club.enter")),
        exportButtons(`clubs/${id}`, season ? { season: String(season) } : {}),
      ]),
    ]),
    panel("", null, seasonHeading(table), standings(table), h("p.note", null, t("club.rule"))),
    club?.code && roomPanel(club.code),
    events.length > 0 && panel("", t("club.events"), h("ol.item-list", null, events.reverse())),
    owns && clubSettings(club, table, change),
  ]);
}
