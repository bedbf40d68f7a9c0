// The second tap of a double tap must not land on whatever the first one moved under the pointer.

export const DOUBLE_TAP_MS = 400;
const SAME_PLACE_PX = 24;

let last = { at: -Infinity, x: 0, y: 0, control: /** @type {Element | null} */ (null), label: "" };
let touching = false;

/** @param {MouseEvent} event */
function dropSecondTap(event) {
  // A click by key or screen reader has no place.
  if (!event.detail) return;
  const target = /** @type {Element} */ (event.target);
  const control = target.closest("label") ?? target.closest("button, a, summary, input");
  // An element can be reused for another control, so its label is compared too.
  const label = control?.getAttribute("aria-label") ?? control?.textContent ?? "";
  const { timeStamp: at, clientX: x, clientY: y } = event;
  // Safari does not count taps as it counts clicks.
  const second =
    (touching || event.detail > 1) &&
    at - last.at < DOUBLE_TAP_MS &&
    Math.hypot(x - last.x, y - last.y) < SAME_PLACE_PX;
  const changed = control !== last.control || label !== last.label;
  // The card table has rules of its own, since racers tap fast on purpose.
  if (second && changed && !target.closest(".table")) {
    event.preventDefault();
    event.stopPropagation();
  } else last = { at, x, y, control, label };
}

export function guardTaps() {
  addEventListener("pointerdown", (event) => (touching = event.pointerType === "touch"), true);
  addEventListener("click", dropSecondTap, true);
}
