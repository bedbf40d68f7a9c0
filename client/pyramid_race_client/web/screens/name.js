// What an invite shows on a first visit: whose it is, and a name to race under.

import { followAddress, firstRoute } from "../page/app.js";
import { h } from "../page/dom.js";
import { saved } from "../page/saved.js";
import { t } from "../page/words.js";
import { entryForm, panel } from "../parts/controls.js";
import { frame, howTo } from "../parts/frame.js";
import { rename, storageWarning } from "../parts/identity.js";

/** What the server wrote into the page, which is of the invite that loaded it. @param {string} code @param {string} fact */
function aboutInvite(code, fact) {
  const same = "code" in firstRoute && firstRoute.code === code;
  return same && document.querySelector(`meta[name=invite-${fact}]`)?.getAttribute("content");
}

/** @param {string} name */
async function enter(name) {
  if (await rename(name.trim() || saved.name)) followAddress();
}

/** @param {string} code */
export function nameScreen(code) {
  const [title, host] = [aboutInvite(code, "title"), aboutInvite(code, "host")];
  const invited = host
    ? t(title ? "name.invited_to" : "name.invited_by", { name: host })
    : t("invite.invited");
  const field = {
    id: "name",
    placeholder: saved.name,
    required: false,
    autocomplete: "nickname",
    enterkeyhint: "go",
    mount: (/** @type {HTMLElement} */ element) =>
      matchMedia("(pointer: fine)").matches && element.focus(),
  };
  const lessons = howTo.get()?.lessons();
  return frame({ name: "ask-name", title: title || "" }, [
    panel("", null, [
      h(".stack.tight", null, [
        h("h1", { dir: "auto" }, title || invited),
        title && h("p", null, invited),
      ]),
      h(".stack.tight", null, [
        h("label.label", { for: "name" }, t("name.yours")),
        entryForm(field, h("button.button.primary", null, t("join")), enter),
      ]),
      storageWarning(),
    ]),
    lessons && panel("", t("howto.title"), lessons),
  ]);
}
