// Generated from the Python structs by `make protocol`. Do not edit.

export const PRESETS = {
  beginner: {"goal": "relaxed", "turn": 1, "stock": "closed", "redeals": 2},
  classic: {"goal": "strict", "turn": 1, "stock": "pair", "redeals": 2},
  one_pass: {"goal": "relaxed", "turn": 1, "stock": "pair", "redeals": 0},
  hard: {"goal": "relaxed", "turn": 3, "stock": "pair", "redeals": 2},
};
export const PRESET_NAMES = ["beginner", "classic", "one_pass", "hard"];
export const DEFAULT_PRESET = "beginner";
export const LEVELS = ["easy", "medium", "hard", "perfect"];
export const DEFAULT_LEVEL = "medium";
export const RULE_NAMES = ["goal", "turn", "stock", "redeals"];
export const OPTIONS = {
  goal: {"kind": "choice", "choices": ["relaxed", "strict"]},
  turn: {"kind": "choice", "choices": [1, 3]},
  stock: {"kind": "choice", "choices": ["closed", "pair", "open"]},
  redeals: {"kind": "choice", "choices": [0, 1, 2, 3]},
  players: {"kind": "count", "range": [1, 1000], "can_be_off": false},
  time_limit: {"kind": "seconds", "range": [1, 3600], "can_be_off": false},
  countdown: {"kind": "seconds", "range": [0, 60], "can_be_off": false},
  finish_window: {"kind": "seconds", "range": [0, 3600], "can_be_off": true},
  rank_by: {"kind": "choice", "choices": ["time", "moves", "stock"]},
  undo: {"kind": "switch"},
  spectate: {"kind": "choice", "choices": ["open", "guarded", "off"]},
  winnable: {"kind": "switch"},
  rounds: {"kind": "count", "range": [1, 20], "can_be_off": false},
  credit: {"kind": "switch"},
  public: {"kind": "switch"},
  deals: {"kind": "choice", "choices": ["easy", "no_guess", "tricky", "winnable", "any"]},
  retry: {"kind": "switch"},
  hints: {"kind": "switch"},
  start_by: {"kind": "choice", "choices": ["ready", "host"]},
  teams: {"kind": "choice", "choices": [0, 2, 3, 4, 5, 6, 7, 8]},
  format: {"kind": "choice", "choices": ["points", "knockout"]},
};
