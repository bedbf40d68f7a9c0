// The way from a room to its club's table or, for its host, to making a club of it.

/** @import { RoomState } from "../state/room.js" */
import { attempt, go, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { openDialog } from "../page/notices.js";
import { t } from "../page/words.js";
import { button, entryForm, link } from "./controls.js";

/** @param {string} name */
async function keep(name) {
  await attempt("keep_club", async () => {
    const club = await session.ask({ type: "keep_club", name });
    // The title is what the lobby, invites and reports show. The club is made even without it.
    if (!session.room?.info.title) {
      await session.ask({ type: "configure", options: { title: name } }).catch(() => {});
    }
    go(`clubs/${club.id}`);
  });
}

/** @param {RoomState} room */
export function clubButton({ info: { club, kind, title } }) {
  if (club) return link(`clubs/${club}`, { class: "button small" }, t("club.table"));
  if (kind !== "lobby" || !session.isHost) return null;
  const name = t("club.name");
  const field = { value: title, maxlength: 60, placeholder: name, "aria-label": name };
  const ask = () =>
    openDialog("club.keep", () => [
      h("p", null, t("club.keep.help")),
      entryForm(
        { ...field, autofocus: true },
        h("button.button.primary", null, t("club.create")),
        keep,
      ),
    ]);
  return button(t("club.keep"), ask, { class: "small" });
}
