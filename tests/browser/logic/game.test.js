import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { Game, HIDDEN } from "#web/game/game.js";
import { deckFromSeed, matchesCommitment, sha256 } from "#web/game/proof.js";
import { linesOf } from "#web/game/review.js";
import { GAMES, WIN } from "./samples.js";

test("the rules replay a win and a loss under each of the 48 rule sets", () => {
  assert.equal(GAMES.length, 96);
  for (const { deck, rules, moves, legal_counts, end } of GAMES) {
    const positions = new Game(deck, rules).positions(moves);
    const last = positions.pop();
    assert.equal(positions.map((game) => game.legalMoves().length).join(" "), legal_counts);
    assert.deepEqual(end, {
      status: last.status,
      cleared: last.cleared,
      penalty: 28 - last.removed.filter((place) => place < 28).length,
      stock_left: last.stockPlaces.length + last.wastePlaces.length,
      moves: last.moves,
    });
  }
});

test("an illegal move is refused with the server's code", () => {
  const start = new Game(WIN.deck, WIN.rules);
  const drawn = (count) => start.positions(Array(count).fill("draw")).at(-1);
  const cases = [
    [start, "Kh", "covered"],
    [start, "Qd+Qd", "same_card"],
    [start, "Qd+Td", "not_13"],
    [start, "Qd", "not_king"],
    [start, "9h+4s", "in_stock"],
    [start, "redeal", "stock_not_empty"],
    [start, "undo", "undo_off"],
    [start.play("Qd+Ac"), "Qd+Ah", "gone"],
    [drawn(2), "9h+4s", "buried"],
    [drawn(24), "draw", "stock_empty"],
    [drawn(24), "redeal", "no_redeals"],
    [new Game(WIN.deck, WIN.rules, true), "undo", "nothing_to_undo"],
    [start.positions(WIN.moves).at(-1), "draw", "game_over"],
  ];
  for (const [game, move, code] of cases) {
    assert.equal(game.refusal(move), code, move);
    assert.throws(() => game.play(move), RangeError);
  }
});

test("each undo takes back one whole move, and counts as a move", () => {
  const { deck, rules, moves } = GAMES.find((game) => game.moves.includes("redeal"));
  const played = moves.slice(0, moves.indexOf("redeal") + 1);
  const positions = new Game(deck, rules, true).positions(played);
  let game = positions.pop();
  for (const earlier of positions.reverse()) {
    game = game.play("undo");
    assert.deepEqual(
      [game.removed, game.cursor, game.redealsLeft],
      [earlier.removed, earlier.cursor, earlier.redealsLeft],
    );
  }
  assert.equal(game.moves, 2 * played.length);
});

test("a card not yet named cannot be played, and does not make a game stuck", () => {
  const game = new Game(WIN.deck.slice(0, 28), WIN.rules).positions(Array(24).fill("draw")).at(-1);
  assert.ok(game.awaitsCard);
  assert.ok(!game.playableCards().includes(HIDDEN));
  assert.equal(game.play("Qd+Ac").status, "playing");
});

test("SHA-256 agrees with Node's at every padding length", () => {
  for (let length = 0; length < 200; length++) {
    for (const text of ["a".repeat(length), "İ🂡".repeat(length)]) {
      assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
    }
  }
});

test("a seed gives the deck that it gives elsewhere", () => {
  for (const { seed, deck } of GAMES.filter((game) => game.seed))
    assert.deepEqual(deckFromSeed(seed), deck);
});

test("a reveal fails if its salt, deck, seed or the cards seen differ", () => {
  const { deck, seed } = WIN;
  const promise = (cards) => sha256(`salt:${cards.join(" ")}`);
  const reveal = { salt: "salt", deck, seed };
  const doubled = [deck[1], ...deck.slice(1)];
  assert.ok(matchesCommitment(promise(deck), reveal, deck.slice(0, 30)));
  assert.ok(!matchesCommitment(promise(deck), { ...reveal, salt: "pepper" }));
  assert.ok(
    !matchesCommitment(promise(deck), { ...reveal, deck: [...deck].reverse(), seed: null }),
  );
  assert.ok(!matchesCommitment(promise(deck), { ...reveal, seed: "giza" }));
  assert.ok(!matchesCommitment(promise(deck), reveal, [deck[1]]));
  assert.ok(!matchesCommitment(promise(doubled), { ...reveal, deck: doubled, seed: null }));
});

test("a review's rescue leaves the played line just before the losing move", () => {
  const turning_point = { number: 3, move: "draw", line: WIN.moves.slice(2) };
  const moves = [...WIN.moves.slice(0, 2), "draw", "draw"];
  const lines = linesOf({ ...WIN, moves, line: WIN.moves, turning_point, finish: null });
  assert.deepEqual(
    lines.map(({ name, start, positions }) => [name, start, positions.at(-1).status]),
    [
      ["played", 2, "playing"],
      ["rescue", 2, "won"],
      ["best", 0, "won"],
    ],
  );
});
