// The ways into a room: its link, its code and its QR code.

import { address, session } from "../page/app.js";
import { h } from "../page/dom.js";
import { root } from "../page/saved.js";
import { t } from "../page/words.js";
import { publicRoot, spellCode } from "../state/routes.js";
import { button, copy } from "./controls.js";

/** An address for other people. @param {string} path */
export const shareable = (path) => publicRoot(session.server, root).url + path;

/** @param {string} code */
export function invite(code, withButtons = true) {
  const url = shareable(`r/${code}`);
  const { localOnly } = publicRoot(session.server, root);
  // The QR code holds the server's own idea of its address, which is no use unless it is this one.
  const scannable = localOnly || url.startsWith(`${session.server?.base_url}/`);
  const share = () =>
    navigator.share({ title: "Pyramid Race", text: t("invite.text"), url }).catch(() => {});
  return h(".invite", null, [
    scannable &&
      h("img.qr", {
        src: address(`r/${code}/qr.svg`),
        alt: t("invite.qr"),
        width: 132,
        height: 132,
      }),
    h(".stack.tight", null, [
      h("p.invite-code", null, h("span.spoken", null, t("invite.code")), spellCode(code)),
      h("p.copyable.invite-link", null, shareable("r/"), h("wbr"), code),
      withButtons &&
        h(".row", null, [
          button(t("invite.copy"), () => copy(url), { icon: "copy" }),
          "share" in navigator && button(t("invite.share"), share, { icon: "share" }),
        ]),
    ]),
    localOnly &&
      h(
        "p.note.caution",
        null,
        t("invite.local_only")
          .split(/(--[\w-]+)/)
          .map((part, at) => (at % 2 ? h("code", null, part) : part)),
      ),
  ]);
}
