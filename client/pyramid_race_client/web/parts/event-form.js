// The few choices with which a host opens an event. The rest can be changed in its lobby.

/** @import { Changes } from "../protocol.js" */
import { request, screenState } from "../page/app.js";
import { h } from "../page/dom.js";
import { openDialog } from "../page/notices.js";
import { t } from "../page/words.js";
import { OPTIONS } from "../protocol.js";
import { choiceGroup } from "./controls.js";

const ROUNDS = [1, 3, 5, 10];
const TEAMS = /** @type {const} */ ([2, 3, 4]);
const FORMATS = /** @type {const} */ (["points", "teams", "knockout"]);
const TITLE_LENGTH = 60;

/** @param {Changes} usual The options of any new lobby. */
function eventForm(usual) {
  const chosen = screenState("event", () => ({
    title: "",
    rounds: 3,
    format: /** @type {(typeof FORMATS)[number]} */ ("points"),
    teams: /** @type {(typeof TEAMS)[number]} */ (2),
  }));
  const { title, rounds, format, teams } = chosen;
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    /** @type {Changes} */
    const options = {
      ...usual,
      ...(format === "teams" ? { teams } : { format }),
      title: chosen.title.trim() || t("event.untitled"),
      rounds,
      start_by: "host",
      players: "range" in OPTIONS.players ? OPTIONS.players.range[1] : undefined,
    };
    request({ type: "create", watch: true, options });
  };
  const titleField = {
    id: "event-title",
    value: title,
    placeholder: t("event.untitled"),
    maxlength: TITLE_LENGTH,
    autocomplete: "off",
    autofocus: matchMedia("(pointer: fine)").matches,
    dir: "auto",
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
      (chosen.title = target.value),
  };
  const formatName = (/** @type {string} */ each) =>
    t(each === "teams" ? "option.teams" : `option.format.${each}`);
  return h("form.stack", { onsubmit }, [
    h(".stack.tight", null, [
      h("label.label", { for: "event-title" }, t("event.title")),
      h("input.field", titleField),
    ]),
    choiceGroup(t("option.rounds"), ROUNDS, String, rounds, (each) => (chosen.rounds = each)),
    choiceGroup(t("option.format"), FORMATS, formatName, format, (each) => (chosen.format = each)),
    h("p.note", null, t(format === "teams" ? "option.teams.help" : `option.format.${format}.help`)),
    format === "teams" &&
      choiceGroup(t("event.teams"), TEAMS, String, teams, (each) => (chosen.teams = each)),
    h("button.button.primary", null, t("event.open")),
    h("p.note", null, t("event.help")),
  ]);
}

/** @param {Changes} usual */
export const showEventForm = (usual) => openDialog("home.event", () => [eventForm(usual)]);
