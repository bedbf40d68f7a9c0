// Finds the place on the screen where a floating notice hides the least.

const STEP_PX = 6;
const MARGIN_PX = 4;
/** What a notice should keep clear of, and how much each matters. */
const WEIGHTS = {
  "button, a, input, select, summary, .card, .clock, .qr, .toast, .banner": 10,
  "h1, h2, p, li, label, tr": 1,
};

/** Prefers the bottom, then the middle of a row. @param {HTMLElement} notice */
export function placeClear(notice) {
  const scope = notice.closest("dialog") ?? document;
  const obstacles = Object.entries(WEIGHTS).flatMap(([selector, weight]) =>
    [...scope.querySelectorAll(selector)]
      .filter((element) => element !== notice)
      .map((element) => ({ box: element.getBoundingClientRect(), weight }))
      .filter(({ box }) => box.height && box.bottom > 0 && box.top < innerHeight),
  );
  const { offsetWidth: width, offsetHeight: height } = notice;
  const spare = document.documentElement.clientWidth - width;
  /** @param {number} start @param {number} size @param {number} from @param {number} to */
  const overlap = (start, size, from, to) =>
    Math.max(0, Math.min(start + size, to) - Math.max(start, from));
  let best = { cost: Infinity, x: 0, y: 0 };
  for (let y = innerHeight - height - 2 * MARGIN_PX; y >= 0 && best.cost; y -= STEP_PX) {
    for (const x of [spare / 2, MARGIN_PX, spare - MARGIN_PX]) {
      let cost = 0;
      for (const { box, weight } of obstacles) {
        cost +=
          weight * overlap(x, width, box.left, box.right) * overlap(y, height, box.top, box.bottom);
      }
      if (cost < best.cost) best = { cost, x, y };
    }
  }
  Object.assign(notice.style, { left: `${best.x}px`, top: `${best.y}px` });
}
