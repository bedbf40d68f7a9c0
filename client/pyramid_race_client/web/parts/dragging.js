// Dragging one card onto another.

const SLACK_PX = 6;

/**
 * Follows a pointer that went down on a card. If it moves, `dropped` gets the playable cards that
 * the card was let go over, the most overlapped first, and whether it was still near its place.
 * @param {PointerEvent} down
 * @param {HTMLElement} card
 * @param {(over: HTMLElement[], near: boolean) => void} dropped
 */
export function drag(down, card, dropped) {
  const following = new AbortController();
  const { signal } = following;
  let distance = 0;

  /** @param {PointerEvent} event */
  const move = (event) => {
    if (event.pointerId !== down.pointerId) return;
    const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
    distance = Math.hypot(x, y);
    if (distance < SLACK_PX && !card.dataset.dragged) return;
    card.dataset.dragged = "yes";
    card.style.transform = `translate(${x}px, ${y}px)`;
  };

  /** @param {PointerEvent} event */
  const end = (event) => {
    if (event.pointerId !== down.pointerId) return;
    following.abort();
    if (!card.dataset.dragged) return;
    const over = overlapped(card);
    delete card.dataset.dragged;
    card.style.transform = "";
    if (event.type === "pointerup") dropped(over, distance < card.offsetWidth / 3);
  };

  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** @param {HTMLElement} card */
function overlapped(card) {
  const held = card.getBoundingClientRect();
  const shareOf = (/** @type {HTMLElement} */ other) => {
    const box = other.getBoundingClientRect();
    const across = 1 - Math.abs(box.left - held.left) / held.width;
    const along = 1 - Math.abs(box.top - held.top) / held.height;
    return Math.max(0, across) * Math.max(0, along);
  };
  const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".card.playable")]);
  return cards
    .filter((other) => other !== card && shareOf(other) > 0.15)
    .sort((a, b) => shareOf(b) - shareOf(a));
}
