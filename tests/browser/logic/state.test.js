import assert from "node:assert/strict";
import { test } from "node:test";
import { OwnGame } from "#web/state/own-game.js";
import { RaceClock, RoomState } from "#web/state/room.js";
import { cleanCode, publicRoot, routeOf } from "#web/state/routes.js";
import { game, OPTIONS, race, room } from "./samples.js";

const unanswered = (own) => own.unanswered.map(({ seq, move }) => `${seq} ${move}`);

test("an answer that comes twice turns its card once", () => {
  const own = new OwnGame(game(), OPTIONS);
  for (const move of ["draw", "Qd+Ac"]) own.play(move);
  assert.ok(own.accept({ seq: 1, status: "racing", shown: ["9h"] }));
  assert.ok(own.accept({ seq: 1, status: "racing", shown: ["9h"] }));
  assert.deepEqual([own.cards.length, own.game.cleared], [29, 2]);
});

test("a refusal takes back its move and those behind it, and nothing else does", () => {
  const own = new OwnGame(game(), OPTIONS);
  for (const move of ["Qd+Ac", "draw"]) own.play(move);
  assert.ok(!own.refuse({ seq: 2, move: "draw", code: "out_of_order" }));
  assert.ok(!own.refuse({ seq: 1, move: "Kh", code: "covered" }));
  assert.ok(own.refuse({ seq: 1, move: "Qd+Ac", code: "covered" }));
  assert.deepEqual([own.game.cleared, own.play("Qd+Ah").seq], [0, 1]);
});

test("a snapshot keeps unanswered moves only if they follow on from it", () => {
  const own = new OwnGame(game(), OPTIONS);
  for (const move of ["Qd+Ac", "draw"]) own.play(move);
  assert.deepEqual(unanswered(new OwnGame(game(["Qd+Ac"]), OPTIONS, own)), ["2 draw"]);
  for (const other of [
    game(["Qd+Ah"]),
    game(["Qd+Ac", "draw", "draw"], 30),
    { ...game(), status: "timeout" },
    { ...game(), race: "next" },
  ]) {
    assert.deepEqual(unanswered(new OwnGame(other, OPTIONS, own)), []);
  }
});

test("the clock counts down, runs, and stands still while paused", () => {
  let now = 500;
  const clock = new RaceClock({ time_ms: 1000, wait_ms: 3000, ends_ms: 9000 }, () => now);
  const paused = new RaceClock({ time_ms: 1000, wait_ms: null, ends_ms: 9000 }, () => now);
  now += 1000;
  assert.deepEqual([clock.waitMs, clock.leftMs], [2000, 8000]);
  now += 4000;
  assert.deepEqual([clock.waitMs, clock.leftMs, paused.leftMs], [0, 6000, 8000]);
});

test("results outlast someone else's rematch, but a newcomer sees the lobby", () => {
  const over = [race(), { type: "results", race: "race" }];
  const [present, newcomer] = [new RoomState(room()), new RoomState(room({ phase: "lobby" }))];
  present.restore([room({ phase: "results" }), ...over]);
  for (const state of [present, newcomer]) state.restore([room({ phase: "lobby" }), ...over]);
  assert.deepEqual([present.phase, newcomer.phase], ["results", "lobby"]);
  present.moveOn();
  assert.equal(present.phase, "lobby");
});

test("a code is read in any case, with spaces, or from a whole link", () => {
  for (const text of [
    "fhjk 2346",
    " FHJK-2346\n",
    "https://a.example/x/r/fhjk-2346/?watch",
    "a/r/fhjk%202346",
  ]) {
    assert.equal(cleanCode(text), "FHJK2346");
  }
});

test("addresses are read under a sub-path", () => {
  const root = new URL("https://a.example/games/");
  const at = (path) => routeOf(new URL(path, root), root);
  assert.deepEqual(at("r/fhjk?watch"), { screen: "room", code: "FHJK", watch: true });
  assert.deepEqual(at("races/abc?review=2"), { screen: "review", race: "abc", seat: 2 });
  assert.deepEqual(at("?daily=2026-01-02"), { screen: "daily", day: "2026-01-02" });
  assert.equal(at("?unknown").screen, "home");
});

test("an invite uses the page's own address when the server knows only a local one", () => {
  const local = { base_url: "http://127.0.0.1:8765", local_only: true };
  const tunnel = new URL("https://tunnel.example/");
  assert.deepEqual(publicRoot(local, tunnel), { url: tunnel.href, localOnly: false });
  assert.ok(publicRoot(local, new URL("http://localhost:8765/")).localOnly);
  assert.equal(
    publicRoot({ base_url: "http://a.example", local_only: false }, tunnel).url,
    "http://a.example/",
  );
});
