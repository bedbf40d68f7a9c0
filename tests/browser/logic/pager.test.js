import assert from "node:assert/strict";
import { test } from "node:test";

import { layOut, PAGE_MS, Pager, REFRESH_MS } from "#web/state/pager.js";

const TYPE = { ems: 15, least: 18, most: 40 };
const BOX = { width: 1200, height: 500 };
const settled = () => new Promise(setImmediate);

test("every count has a place for each line, in readable type and on no empty page", () => {
  for (const box of [BOX, { width: 300, height: 500 }, { width: 4000, height: 4000 }]) {
    for (let count = 1; count <= 1000; count++) {
      const { columns, rows, font, pages } = layOut(count, box, TYPE);
      const size = columns * rows;
      assert.ok(size * pages >= count && size * (pages - 1) < count, `${count} lines`);
      assert.ok(size <= 100 && font >= TYPE.least && font <= TYPE.most, `${count} lines`);
    }
  }
});

test("columns are added before pages are", () => {
  const shape = (count) => (({ columns, pages }) => [columns, pages])(layOut(count, BOX, TYPE));
  assert.deepEqual([3, 30, 64, 65].map(shape), [
    [1, 1],
    [3, 1],
    [4, 1],
    [3, 2],
  ]);
});

test("pages turn in order and start again, and a list that shrinks leaves no empty page", () => {
  let now = 0;
  const pager = new Pager(assert.fail, () => now);
  const turn = (lines) => {
    now += PAGE_MS;
    return pager.show([...lines], 2, Math.ceil(lines.length / 2)).lines.join("");
  };
  assert.deepEqual(["abcde", "abcde", "abcde", "abcde", "ab"].map(turn), [
    "cd",
    "e",
    "ab",
    "cd",
    "ab",
  ]);
});

test("the server is asked twice a page however often it is drawn, also while it refuses", async () => {
  for (const refuses of [false, true]) {
    let [now, asked] = [0, 0];
    const pager = new Pager(
      () => {},
      () => now,
    );
    const source = async (start) => {
      asked++;
      if (refuses && asked > 1) throw new Error("too_fast");
      return [start];
    };
    const shown = new Set();
    for (; now < 10 * PAGE_MS; now += 100) {
      pager.show(source, 50, 5);
      await settled();
      shown.add(pager.show(source, 50, 5).lines[0]);
    }
    assert.equal(asked, (10 * PAGE_MS) / REFRESH_MS);
    assert.deepEqual([...shown], refuses ? [0] : [0, 50, 100, 150, 200]);
  }
});
