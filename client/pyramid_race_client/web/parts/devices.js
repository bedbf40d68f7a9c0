// Keeping one's player: a link code for another device, and a recovery key for any time.

import { attempt, followAddress, mayLeave, screenState, session } from "../page/app.js";
import { h, redrawIn } from "../page/dom.js";
import { confirmed, notify } from "../page/notices.js";
import { root, saved } from "../page/saved.js";
import { clockTime, t } from "../page/words.js";
import { plainCode, spellCode } from "../state/routes.js";
import { button, CODE_FIELD, copy, entryForm, panel } from "./controls.js";
import { storageWarning } from "./identity.js";

function linkCode() {
  const made = screenState("link code", () => ({ code: "", until: 0 }));
  const leftMs = session.me?.link_code_open ? made.until - performance.now() : 0;
  const make = () =>
    attempt("link code", async () => {
      const { code, expires_ms } = await session.ask({ type: "get_link_code" });
      Object.assign(made, { code, until: performance.now() + expires_ms });
    });
  if (leftMs <= 0) return h(".row", null, button(t("profile.get_code"), make));
  redrawIn(1000);
  return h("div", { role: "status" }, [
    h("p.secret.copyable", null, spellCode(made.code)),
    h("p.note", { "aria-live": "off" }, t("profile.code_lasts", { time: clockTime(leftMs) })),
  ]);
}

/** @param {string} key */
function download(key) {
  const text = t("recovery.file", { name: saved.name, address: `${root}?profile`, key });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: "pyramid-race-key.txt" }).click();
}

function recoveryKey() {
  const made = screenState("recovery key", () => ({ key: "" }));
  const exists = session.me?.has_recovery_key;
  const make = async () => {
    if (exists && !(await confirmed("recovery.replace"))) return;
    await attempt("recovery key", async () => {
      made.key = spellCode((await session.ask({ type: "get_recovery_key" })).key);
    });
  };
  const { key } = made;
  if (!key) {
    return h(".row", null, [
      button(t(exists ? "recovery.replace" : "recovery.get"), make),
      exists && h("p.note", null, t("recovery.exists")),
    ]);
  }
  return h(".stack.tight", { role: "status" }, [
    h("p.secret.copyable", null, key),
    h("p.note", null, t("recovery.shown_once")),
    h(".row", null, [
      button(t("recovery.save"), () => download(key), { class: "primary" }),
      button(t("recovery.copy"), () => copy(key), { icon: "copy" }),
    ]),
  ]);
}

/** @param {string} text @returns {Promise<boolean>} Whether the code was used. */
async function adopt(text) {
  const agreed = async () => {
    const { races } = await session.ask({ type: "get_profile" });
    const loss = { name: saved.name, count: races };
    return (!races || (await confirmed("profile.adopt", loss))) && mayLeave();
  };
  let adopted = false;
  await attempt("adopt", async () => {
    if (!(await agreed())) return;
    await session.adopt(plainCode(text));
    adopted = saved.named = saved.taught = true;
    followAddress();
    notify(t("profile.adopted", { name: saved.name }));
  });
  return adopted;
}

export function devicesPanel() {
  /** @param {string} key @param {import("../page/dom.js").Child} content */
  const part = (key, content) =>
    h(".stack.tight", null, h("h3", null, t(key)), h("p.note", null, t(`${key}.help`)), content);
  return panel("", t("profile.keep"), [
    storageWarning(),
    part("recovery", recoveryKey()),
    part("profile.devices", linkCode()),
    h(".stack.tight", null, [
      h("label.label", { for: "link-code" }, t("profile.have_code")),
      entryForm(
        { ...CODE_FIELD, id: "link-code", placeholder: "XXXX-XXXX-XXXX" },
        h("button.button", null, t("profile.use_code")),
        adopt,
      ),
      h("p.note", null, t("profile.have_code.help")),
    ]),
  ]);
}
