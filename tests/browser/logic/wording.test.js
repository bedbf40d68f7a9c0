import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

// The little that the page's words need of a browser.
const locales = new URL("../../../client/pyramid_race_client/locales/en/", import.meta.url);
const read = (name) => JSON.parse(readFileSync(new URL(`${name}.json`, locales), "utf8"));
const english = Object.assign({}, ...["shared", "shared.race", "shared.coach"].map(read));
globalThis.document = { documentElement: { dataset: {} } };
globalThis.fetch = async () => Response.json(english);
await (await import("#web/page/words.js")).loadWords("en");
const { adviceText, doneText, nameInWords, statusText } = await import("#web/parts/wording.js");

test("a game that the race's end cut short is worded by that ending", () => {
  const endings = {
    time_limit: ["Out of time", "Time is up."],
    finish_window: ["Out of time", "The time after the first win ran out."],
    stopped: ["Unfinished", "The host ended the race."],
    abandoned: ["Disconnected", "You were offline for a minute, so the race ended."],
    finished: ["Unfinished", "The race is over."],
  };
  for (const [ending, words] of Object.entries(endings)) {
    assert.deepEqual([statusText("timeout", ending), doneText("timeout", ending)], words);
    assert.equal(statusText("won", ending), "Won");
  }
  assert.deepEqual([statusText("timeout"), doneText("timeout")], endings.finished);
});

test("namesakes carry their tags, and a ghost or a bot its mark", () => {
  const all = [
    { name: "Ada", tag: "aaaa" },
    { name: "Ada", tag: "bbbb" },
    { name: "Ada", tag: "cccc", ghost: true },
    { name: "Dune", tag: "dddd", bot: true },
  ];
  assert.deepEqual(
    all.map((who) => nameInWords(who, all)),
    ["Ada #aaaa", "Ada #bbbb", "Ada (Ghost)", "Dune (Bot)"],
  );
});

test("advice for a reason that this page does not know is just the move", () => {
  assert.equal(adviceText({ move: "draw", reason: "from_a_newer_server" }), "Draw");
});
