import { readFileSync } from "node:fs";

/** The whole games that the Python rules are held to as well. */
export const GAMES = readFileSync(new URL("../../data/games.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map((game) => ({ ...game, deck: game.deck.split(" "), moves: game.moves.split(" ") }));

/** Won by `Qd+Ac draw 9h+4s draw Jc+2h …`, with no redeal. */
export const WIN = GAMES[0];
export const OPTIONS = { ...WIN.rules, undo: false, players: 2 };

export const room = (changes) => ({
  type: "room",
  code: "CODE",
  phase: "racing",
  options: OPTIONS,
  seats: [],
  next_round_ms: null,
  ...changes,
});

export const race = (id = "race") => ({
  type: "race",
  id,
  options: OPTIONS,
  racers: [1, 2].map((seat) => ({ seat, name: `racer ${seat}` })),
});

export const game = (moves = [], seen = 28) => ({
  type: "game",
  race: "race",
  seat: 1,
  status: "racing",
  cards: WIN.deck.slice(0, seen),
  moves,
});
