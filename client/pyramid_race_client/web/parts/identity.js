// The player's name, and leaving the player behind.

import { attempt, mayLeave, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { confirmed, notify } from "../page/notices.js";
import { saved, storageWorks } from "../page/saved.js";
import { t } from "../page/words.js";

/** Takes a name as the player's own. @param {string} name @returns {Promise<boolean>} Whether it is theirs now. */
export async function rename(name) {
  if (name.trim() !== saved.name) {
    if (!(await attempt(`rename ${name}`, () => session.ask({ type: "rename", name }))))
      return false;
    const alias = session.room?.you.alias;
    if (alias) notify(t("name.aliased", { name: alias }), 8000);
  }
  saved.named = true;
  return true;
}

async function becomeNewPlayer() {
  if ((await mayLeave()) && (await confirmed("name.new_player", { name: saved.name }))) {
    await attempt("sign out", () => session.signOut());
  }
}

/** For a shared computer. */
export const newPlayerButton = () =>
  h("button.text-button", { onclick: becomeNewPlayer }, t("name.not_you"));

/** Says so if this browser cannot keep the player. */
export function storageWarning() {
  const key = navigator.cookieEnabled ? "storage.cookie_only" : "storage.none";
  return !storageWorks && h("p.note.caution", null, t(key));
}
