// Finds the place on the screen where a floating notice hides the least.

const STEP_PX = 6;
const MARGIN_PX = 4;
/** Its own width, then narrower, to fit beside the pyramid. */
const WIDTHS = ["", "14rem", "10rem"];
/** What a notice should keep clear of, and how much each matters. */
const WEIGHTS = {
  "button, a, input, select, summary, .card, .clock, .qr, .toast, .banner": 10,
  "h1, h2, p, li, label, tr": 1,
};

/** How much of a stretch lies between two points. @param {number} start @param {number} size @param {number} from @param {number} to */
const overlap = (start, size, from, to) =>
  Math.max(0, Math.min(start + size, to) - Math.max(start, from));

/** Prefers the bottom, then the middle of a row. @param {HTMLElement} notice */
export function placeClear(notice) {
  const scope = notice.closest("dialog") ?? document;
  const obstacles = Object.entries(WEIGHTS).flatMap(([selector, weight]) =>
    [...scope.querySelectorAll(selector)]
      .filter((element) => element !== notice)
      .map((element) => ({ box: element.getBoundingClientRect(), weight }))
      .filter(({ box }) => box.height && box.bottom > 0 && box.top < innerHeight),
  );
  let best = { cost: Infinity, x: 0, y: 0, maxWidth: "" };
  for (const maxWidth of WIDTHS) {
    notice.style.maxWidth = maxWidth;
    const { offsetWidth: width, offsetHeight: height } = notice;
    const spare = document.documentElement.clientWidth - width;
    for (let y = innerHeight - height - 2 * MARGIN_PX; y >= 0 && best.cost; y -= STEP_PX) {
      for (const x of [spare / 2, MARGIN_PX, spare - MARGIN_PX]) {
        const cost = obstacles.reduce(
          (sum, { box, weight }) =>
            sum +
            weight *
              overlap(x, width, box.left, box.right) *
              overlap(y, height, box.top, box.bottom),
          0,
        );
        if (cost < best.cost) best = { cost, x, y, maxWidth };
      }
    }
  }
  Object.assign(notice.style, { left: `${best.x}px`, top: `${best.y}px`, maxWidth: best.maxWidth });
}
