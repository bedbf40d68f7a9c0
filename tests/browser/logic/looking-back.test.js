import assert from "node:assert/strict";
import { test } from "node:test";
import { deckFault } from "#web/game/deck-fault.js";
import { CARDS, Game } from "#web/game/game.js";
import { Playback } from "#web/game/playback.js";
import { linesOf } from "#web/game/review.js";
import { GAMES, WIN } from "./samples.js";

const timed = (moves, pace) =>
  moves.map((move, at) => ({ move, time_ms: pace * (at + 1), credit_ms: 0 }));

/** A playback of these games, at a moment. */
function playback(games, time, changes = {}) {
  const racers = games.map((moves, at) => ({ seat: at + 1, status: "timeout", moves }));
  const race = { rank_by: "time", time_limit: 300, duration_ms: 300_000, ending: "stopped" };
  const played = new Playback({ ...WIN, ...race, racers, ...changes }, () => 0);
  played.seek(time);
  return played;
}

const places = (played) => played.entries().map(({ seat, place }) => [seat, place]);

test("a replay keeps all racers in step through pause, speed and seek", () => {
  const racers = [
    { seat: 1, status: "resigned", moves: timed(WIN.moves.slice(0, 3), 100) },
    { seat: 2, status: "won", moves: timed(WIN.moves, 200) },
  ];
  let now = 0;
  const record = { ...WIN, racers, rank_by: "time", time_limit: 300, duration_ms: 99_000 };
  const played = new Playback(record, () => now);
  const seen = () =>
    played.entries().map(({ seat, cleared, status }) => `${seat} ${cleared} ${status}`);
  played.toggle();
  now = 300;
  assert.deepEqual(seen(), ["1 3 racing", "2 2 racing"]);
  played.setSpeed(4);
  now = 400;
  played.toggle();
  now = 9000;
  assert.equal(played.time, 700);
  played.seek(played.duration - 1);
  assert.deepEqual(seen(), ["2 28 won", "1 3 racing"]);
  played.seek(99_999);
  assert.deepEqual(seen(), ["2 28 won", "1 3 resigned"]);
  played.toggle();
  assert.deepEqual([played.time, played.playing], [0, true]);
});

test("a replay ranks as its race did, before the last frame too", () => {
  const hasty = timed(["draw", "draw", WIN.moves[0]], 100);
  const frugal = timed([WIN.moves[0]], 900);
  const later = timed(["draw"], 9000);
  const leader = (rank_by) => places(playback([hasty, frugal, later], 1000, { rank_by }))[0];
  assert.deepEqual(leader("time"), [1, 1]);
  assert.deepEqual(leader("moves"), [2, 1]);
  assert.deepEqual(places(playback([frugal, frugal], 1000)), [
    [1, 1],
    [2, 1],
  ]);
  const credited = [{ ...frugal[0], time_ms: 1000, credit_ms: 250 }];
  assert.deepEqual(places(playback([frugal, credited], 1000))[0], [2, 1]);
});

test("a replay counts cards as the rules do, under every rule set", () => {
  for (const { deck, rules, moves } of GAMES) {
    const positions = new Game(deck, rules).positions(moves);
    const best = positions.find((game) => game.cleared === positions.at(-1).cleared);
    const saved = best.stockPlaces.length + best.wastePlaces.length;
    const [entry] = playback([timed(moves, 1)], 9999, { deck, rules, rank_by: "stock" }).entries();
    assert.equal(entry.score, best.cleared && 1000 * best.cleared + 40 * saved);
  }
});

test("a restart or an undo takes the table back in a replay, and keeps the standing", () => {
  const [first, draw, second] = WIN.moves;
  const moves = timed([first, "undo", first, "restart", first, draw, second], 100);
  const at = (time) => {
    const [entry] = playback([moves], time, { undo: true, retry: true }).entries();
    return [entry.cleared, entry.table.pyramid.length];
  };
  assert.deepEqual([200, 300, 400, 500, 700].map(at), [
    [2, 28],
    [2, 26],
    [2, 28],
    [2, 26],
    [3, 25],
  ]);
});

test("a replay ends soon after the last move, with the race's own ending", () => {
  const played = playback([timed(WIN.moves.slice(0, 3), 1000)], 300_000);
  assert.equal(played.time, 4500);
  const [{ status, ending }] = played.entries();
  assert.deepEqual([status, ending], ["timeout", "stopped"]);
});

test("a replay of 1,000 shows the leaders and whoever is picked, and plays only their games once", (t) => {
  const games = Array.from({ length: 1000 }, (_, at) => timed(WIN.moves, 100 + at));
  const replays = t.mock.method(Game.prototype, "positions");
  const played = playback(games, 200_000);
  assert.equal(played.entries().length, 12);
  const shown = played.entries(214);
  assert.deepEqual([shown.length, shown.at(-1).seat, shown.at(-1).place], [12, 214, 214]);
  assert.equal(replays.mock.callCount(), 13);
});

test("a review opens at the mistake, also after a restart", () => {
  const moves = [WIN.moves[0], "restart", "draw", "draw", "draw"];
  const turning_point = { number: 5, move: "draw", line: [] };
  const [played] = linesOf({ ...WIN, moves, turning_point, mistake: { number: 3 } });
  assert.deepEqual([played.start, played.positions[2].cleared], [2, 0]);
});

test("a refused deck's fault is found in the page", () => {
  const spelt = CARDS.map((card) => card.replace("T", "10").replace("s", "♠\ufe0f").toUpperCase());
  assert.equal(deckFault(`My deal\n${spelt.join(", ")} # the stock is last`), null);
  assert.deepEqual(deckFault("Ac 2c Xx"), { kind: "unknown", word: "Xx", place: 3 });
  assert.deepEqual(deckFault("Ac 2c ac"), { kind: "doubled", cards: ["Ac"], place: 3, first: 1 });
  assert.deepEqual(deckFault(CARDS.slice(2).join("\n")), { kind: "missing", cards: ["Ac", "Ad"] });
});
