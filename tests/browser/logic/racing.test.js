import assert from "node:assert/strict";
import { test } from "node:test";
import { Game, HIDDEN, isRemoval } from "#web/game/game.js";
import { around, ranked, scoreOf, sideOfCut } from "#web/game/standings.js";
import { meaningOf } from "#web/parts/keys.js";
import { OwnGame } from "#web/state/own-game.js";
import { RoomState } from "#web/state/room.js";
import { game, GAMES, OPTIONS, race, room, WIN } from "./samples.js";

const places = (lines) => lines.map(({ seat, place }) => `${place}:${seat}`).join(" ");

/** A game of one's own on a clock that the test moves. */
function timed(update = game(), options = OPTIONS) {
  const clock = { now: 0 };
  return [Object.assign(new OwnGame(update, options), { now: () => clock.now }), clock];
}

test("standings go by score and then time, and hidden or equal times share a place", () => {
  const lines = (...times) => times.map((time_ms, at) => ({ seat: at + 1, score: 5, time_ms }));
  assert.equal(places(ranked([...lines(30, 20, 20), { seat: 4, score: 6 }])), "1:4 2:2 2:3 4:1");
  assert.equal(places(ranked(lines(undefined, null))), "1:1 1:2");
  const excerpt = lines(1, 2).map((line, at) => ({ ...line, place: [214, 9][at] }));
  assert.equal(places(ranked(excerpt)), "9:2 214:1");
});

test("a score has the bonus of the race's own ranking", () => {
  const figures = { cleared: 10, moves: 30, stock_left: 12, time_ms: 100_000 };
  const score = (rank_by, changes) =>
    scoreOf({ ...figures, ...changes }, { rank_by, time_limit: 300 });
  assert.deepEqual([score("time"), score("moves"), score("stock")], [10_666, 10_969, 10_480]);
  assert.deepEqual([score("moves", { moves: 1000 }), score("time", { cleared: 0 })], [10_000, 0]);
});

test("a short list keeps the viewer, the leader and the viewer's neighbours", () => {
  const lines = [..."abcdefgh"];
  const kept = [-1, 0, 5, 7].map((yours) => around(lines, yours, 4).join(""));
  assert.deepEqual(kept, ["abcd", "abcd", "aefg", "abgh"]);
});

test("the cut counts only those who are still in", () => {
  const lines = [{ place: 1, out: true }, ...[2, 3, 3, 5].map((place) => ({ place }))];
  const sides = lines.slice(1).map((you) => sideOfCut(you, lines, 2));
  assert.deepEqual(sides, ["above", "level", "level", "below"]);
  const excerpt = [{ place: 1 }, { place: 214, place_in: 90 }];
  const cuts = [90, 89].map((advancing) => sideOfCut(excerpt[1], excerpt, advancing));
  assert.deepEqual(cuts, ["above", "below"]);
});

test("an excerpt replaces the racers, and forgets the progress of those who left it", () => {
  const state = new RoomState(room());
  const progress = (seat, place) => ({ seat, place, status: "racing", score: 4000 - place });
  state.restore([room({ excerpt: true }), { type: "headcount", seated: 1000, ready: 7 }]);
  state.apply({ ...race(), count: 1000 });
  state.apply({ type: "progress", racers: [progress(1, 214), progress(2, 1)], racing: 990 });
  const shown = [1, 7].map((seat) => ({ seat, bot: seat === 7 }));
  state.apply({ type: "progress", racers: [progress(7, 1)], shown, teams: [5, 9] });
  const { count, teams, stillRacing } = state.race;
  assert.equal(places(state.race.entries()), "1:7 214:1");
  assert.deepEqual([...state.race.progress.keys()], [1, 7]);
  assert.deepEqual([count, teams, stillRacing, state.headcount.seated], [1000, [5, 9], 990, 1000]);
  state.apply({ type: "progress", racers: [{ ...progress(1, 214), status: "won" }] });
  assert.ok(!state.race.onlyProgramsLeft);
});

test("a restart returns to the deal, counts as a move, cannot be undone, and keeps the best", () => {
  const options = { ...OPTIONS, undo: true, retry: true };
  const own = new OwnGame(game(["Qd+Ac", "draw", "restart"], 29), options);
  const { cleared, moves, stockPlaces, deck } = own.game;
  assert.deepEqual([cleared, own.best, moves, stockPlaces.length, deck[28]], [0, 2, 3, 24, "9h"]);
  assert.equal(own.game.refusal("undo"), "nothing_to_undo");
  assert.equal(new OwnGame(game(), options).game.refusal("restart"), "nothing_to_restart");
  assert.equal(new OwnGame(game(["draw"], 29), OPTIONS).game.refusal("restart"), "retry_off");
});

test("under each rule set a dead end is seen after a lost game's last removal, and never before one", () => {
  let early = 0;
  for (const { deck, rules, moves, end } of GAMES) {
    const positions = new Game(deck, rules).positions(moves);
    const last = moves.findLastIndex(isRemoval);
    const first = positions.findIndex((position) => position.isDeadEnd);
    if (end.status === "won") assert.equal(first, -1);
    else assert.ok(first > last && positions.slice(first).every(({ isDeadEnd }) => isDeadEnd));
    if (first < 0) continue;
    // It is seen at once: a move earlier, some run of draws and redeals still reached a removal.
    let before = positions[first - 1];
    while (!before.legalMoves().some(isRemoval)) before = before.play(before.legalMoves()[0]);
    if (first < moves.length) early++;
    const unseen = Object.assign(new Game([], rules), positions[first], {
      deck: deck.map((card, place) => (place < positions[first].cursor ? card : HIDDEN)),
    });
    assert.equal(unseen.isDeadEnd, !unseen.stockPlaces.length);
  }
  assert.ok(early > 0);
});

test("a wrong pair is explained, and the partner that the explanation asks for completes it", () => {
  const [own, clock] = timed();
  assert.deepEqual([own.tap("Qd"), own.tap("Td"), own.selected], [null, null, "Td"]);
  assert.deepEqual([own.slip.code, own.slip.cards], ["not_13", ["Qd", "Td"]]);
  assert.equal(own.tap("Ac"), "Qd+Ac");
  clock.now = 5000;
  assert.deepEqual([own.slip, own.tap("Ac")], [null, null]);
  assert.deepEqual([own.tap("Ah"), own.slip, own.selected], [null, null, "Ah"]);
  assert.ok(!own.allows(own.tap(WIN.deck[0])));
  assert.deepEqual([own.slip.code, own.slip.cards], ["covered", WIN.deck.slice(1, 3)]);
});

test("six taps 150 ms apart are six draws before any answer, but a silent server stops them", () => {
  const [own, clock] = timed();
  for (let tap = 0; tap < 6; tap++, clock.now += 150) own.play(own.tapStock());
  assert.equal(own.game.wastePlaces.length, 6);
  clock.now = 1200;
  assert.deepEqual([own.tapStock(), own.slip.code], [null, "awaiting_card"]);
  assert.ok(own.accept({ seq: 1, status: "racing", shown: ["9h"] }));
  assert.equal(own.tapStock(), "draw");
});

test("a run of draws does not spill over into a redeal", () => {
  const [own, clock] = timed(game(Array(23).fill("draw"), 52), { ...OPTIONS, redeals: 1 });
  own.play(own.tapStock());
  clock.now = 150;
  assert.equal(own.tapStock(), null);
  clock.now = 450;
  assert.equal(own.tapStock(), "redeal");
});

test("removals that the race's end overtook are remembered, also past a later snapshot", () => {
  const own = new OwnGame(game(), OPTIONS);
  for (const move of ["Qd+Ac", "draw"]) own.play(move);
  const over = (moves, earlier) =>
    new OwnGame({ ...game(moves), status: "timeout" }, OPTIONS, earlier);
  assert.deepEqual(over([], over([], own)).tooLate, ["Qd+Ac"]);
  assert.deepEqual(over(["Qd+Ac"], own).tooLate, []);
});

test("a warning lasts until its removal is taken back, and a late hint is dropped", () => {
  const own = new OwnGame(game(), { ...OPTIONS, undo: true });
  const warning = { move: "Qd+Ac", reason: "last_partner" };
  for (const move of ["Qd+Ac", "draw"]) own.play(move);
  own.accept({ seq: 1, status: "racing", warning });
  own.advise({ race: "race", seq: 1, advice: null });
  own.play("undo");
  assert.deepEqual([own.warning, own.hint], [warning, null]);
  own.play("undo");
  assert.equal(own.warning, null);
});

test("the physical key counts where the typed character means nothing", () => {
  const cases = [
    ["в", "KeyD", "draw"],
    ["ي", "KeyD", "draw"],
    ["δ", "KeyD", "draw"],
    ["л", "KeyK", "K"],
    ["é", "Digit2", "2"],
    ["č", "Digit4", "4"],
    ["à", "Digit0", "T"],
    ["q", "KeyA", "Q"],
    ["e", "KeyD", undefined],
    ["Dead", "KeyD", undefined],
    ["End", "Numpad1", undefined],
  ];
  for (const [key, code, meaning] of cases) assert.equal(meaningOf({ key, code }), meaning, key);
});

test("a reaction shows for a few seconds, and not again from a snapshot", () => {
  let now = 0;
  const state = new RoomState(room(), () => now);
  const line = (text) => ({ type: "chat", player: "ada", text });
  state.restore([room(), line("👍")]);
  for (const text of ["hello", "👏"]) state.apply(line(text));
  assert.deepEqual(
    state.reactions.map(({ text }) => text),
    ["👏"],
  );
  now = 4000;
  assert.deepEqual(state.reactions, []);
});
