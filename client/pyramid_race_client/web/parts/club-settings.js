// What only a club's owner can change.

/** @import { Child } from "../page/dom.js" */
/** @import { ChangeClubRequest, Club, SeasonTable } from "../protocol.js" */
import { session } from "../page/app.js";
import { h } from "../page/dom.js";
import { closeDialog, confirmFirst, notify, openDialog } from "../page/notices.js";
import { language, t } from "../page/words.js";
import { button, entryForm, panel } from "./controls.js";
import { nameOf, nameText } from "./wording.js";

/** @typedef {Omit<ChangeClubRequest, "type" | "club">} Fields */
/** @typedef {(fields: Fields) => Promise<boolean>} Change Resolves to whether it was done. */

const SMALL = { class: "small" };

/** Always with the tag, since one person on two devices has one name. @param {{name: string, tag: string}} who */
const tagged = (who) => `${nameText(who)}${who.tag && ` #${who.tag}`}`;

/** @param {string} label @param {[string | number, string][]} choices */
function choice(label, choices) {
  const { compare } = new Intl.Collator(language);
  const options = [...choices]
    .sort((one, other) => compare(one[1], other[1]))
    .map(([value, text]) => h("option", { value }, text));
  return h("label.stack.tight", null, [
    h("span.label", null, t(label)),
    h("select.field", { required: true }, h("option", { value: "" }, t("club.choose")), options),
  ]);
}

/**
 * A dialog of choices, which closes once `act` has succeeded.
 * @param {string} title A key of the words, with its explanation under `.help`.
 * @param {Child[]} choices
 * @param {(values: string[]) => Promise<boolean> | void} act
 */
function chooseFirst(title, choices, act) {
  const onsubmit = async (/** @type {SubmitEvent & {target: HTMLFormElement}} */ event) => {
    event.preventDefault();
    const values = [...event.target.querySelectorAll("select")].map(({ value }) => value);
    if (await act(values)) closeDialog();
  };
  openDialog(title, () => [
    h("form.stack", { onsubmit }, [
      h("p", null, t(`${title}.help`)),
      choices,
      h(".row.end", null, h("button.button.primary", null, t(title))),
    ]),
  ]);
}

/** Whoever is in the table, or in the club's room just now. @param {Club} club @param {SeasonTable} table @param {Change} change */
function addHost(club, table, change) {
  const room = session.room?.info.club === club.id ? session.room : null;
  const present = room ? [...room.info.seats, ...room.watchers.members] : [];
  /** @type {Map<string, Fields>} */
  const candidates = new Map();
  for (const { member, ...who } of table.standings.filter(({ name }) => name)) {
    candidates.set(tagged(who), { action: "add_host", member });
  }
  for (const { player, ...who } of present.filter(({ bot, ghost }) => !bot && !ghost)) {
    candidates.set(tagged(who), { action: "add_host", player });
  }
  for (const host of club.hosts) candidates.delete(tagged(host));
  if (!candidates.size) return notify(t("club.add_host.nobody"), 8000);
  const people = choice(
    "club.co_host",
    [...candidates.keys()].map((name) => [name, name]),
  );
  chooseFirst("club.add_host", [people], ([name]) => {
    const fields = candidates.get(name);
    return fields && change(fields);
  });
}

/** @param {SeasonTable} table @param {Change} change */
function merge({ standings }, change) {
  /** @type {[number, string][]} */
  const entries = standings.map((entry) => [
    entry.member,
    `${tagged(entry)} (${t("club.event_count", { count: entry.events })})`,
  ]);
  const choices = [choice("club.merge.member", entries), choice("club.merge.into", entries)];
  chooseFirst("club.merge", choices, ([member, into]) =>
    member === into
      ? notify(t("club.merge.same"))
      : change({ action: "merge", member: Number(member), into: Number(into) }),
  );
}

/** @param {Club} club @param {SeasonTable} table @param {Change} change */
export function clubSettings(club, table, change) {
  const section = (/** @type {string} */ key, /** @type {(Child | Child[])[]} */ ...children) =>
    h(".stack.tight", null, h("h3", null, t(key)), ...children);
  const list = (/** @type {Child[]} */ items) => items.length > 0 && h("ul.item-list", null, items);
  const asking = (/** @type {Fields["action"]} */ action, props = SMALL) =>
    button(
      t(`club.${action}`),
      () => confirmFirst(`club.${action}`, () => change({ action })),
      props,
    );
  const rename = async (/** @type {string} */ name) => {
    if (await change({ action: "rename", name })) notify(t("club.renamed"));
  };
  const coHosts = club.hosts
    .slice(1)
    .map((host) =>
      h("li", { key: host.id }, [
        nameOf(host, club.hosts),
        button(t("club.remove"), () => change({ action: "remove_host", player: host.id }), SMALL),
      ]),
    );
  const merges = table.standings.flatMap((entry) =>
    entry.merged.map(({ number, ...who }) =>
      h("li", { key: number }, [
        h("span", null, t("club.merged", { name: tagged(who), other: tagged(entry) })),
        button(t("club.separate"), () => change({ action: "separate", member: number }), SMALL),
      ]),
    ),
  );
  const hasEvents = table.season === table.seasons && table.events.length > 0;
  return panel(".unprinted", t("club.settings"), [
    section(
      "club.name",
      entryForm(
        { value: club.name, maxlength: 60, "aria-label": t("club.name") },
        h("button.button", null, t("club.rename")),
        rename,
      ),
    ),
    section(
      "club.co_hosts",
      list(coHosts),
      h(
        ".row",
        null,
        button(t("club.add_host"), () => addHost(club, table, change), SMALL),
      ),
    ),
    (hasEvents || table.standings.length > 0) &&
      section(
        "club.table",
        list(merges),
        h(".row", null, [
          table.standings.length > 1 && button(t("club.merge"), () => merge(table, change), SMALL),
          hasEvents && asking("new_season"),
        ]),
      ),
    section(
      "club.no_way_back",
      h(".row", null, asking("replace_link"), asking("delete", { class: "small danger" })),
    ),
  ]);
}
