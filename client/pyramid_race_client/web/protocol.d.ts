// The shapes of protocol.md that the browser reads, for tsc. Nothing here is loaded at run time.

export type Card = string;
export type Move = string;
export type Preset = "beginner" | "classic" | "one_pass" | "hard";
export type Status = "racing" | "won" | "stuck" | "resigned" | "left" | "timeout";
export type Phase = "lobby" | "countdown" | "racing" | "results";
export type Request = { type: string; [field: string]: unknown };

export interface Rules {
  goal: string;
  turn: number;
  stock: string;
  redeals: number;
}
export interface Options extends Rules {
  players: number;
  time_limit: number;
  countdown: number;
  finish_window: number | null;
  rank_by: string;
  undo: boolean;
  spectate: string;
  winnable: boolean;
  rounds: number;
  credit: boolean;
  public: boolean;
}
export type Changes = Partial<Options> & { seed?: string | null; deck?: string | null };

export interface Player {
  id: string;
  name: string;
  tag: string;
}
export interface Named {
  name: string;
  tag?: string;
  bot?: boolean;
  ghost?: boolean;
}
export interface Racer extends Named {
  seat: number;
  player: string;
}
export interface Member extends Named {
  player: string;
  level: string | null;
  seat: number | null;
  ready: boolean;
  connected: boolean;
}
export interface Board {
  waste: Card[];
  stock: number | null;
  stock_top: Card | null;
  foundation: Card[] | null;
  redeals_left: number | null;
}
export interface RacerProgress {
  seat: number;
  status: Status;
  connected: boolean;
  cleared: number;
  gone: number;
  score: number;
  board?: Board | null;
}
export interface Figures {
  place: number;
  status: Status;
  cleared: number;
  time_ms: number;
  score: number;
}
export interface Standing extends Named, Figures {
  seat: number;
  penalty: number;
  stock_left: number;
  moves: number;
  credit_ms: number;
}
export interface Timeline {
  seat: number;
  points: [number, number][];
}
export interface Total {
  player: string;
  name: string;
  place: number;
  score: number;
  scores: (number | null)[];
}
export interface Series {
  played: number;
  rounds: number;
  totals: Total[];
  winner: string | null;
}
export interface RatingChange {
  seat: number;
  before: number;
  after: number;
  provisional: boolean;
}
export interface ListedRoom {
  code: string;
  phase: Phase;
  options: Options;
  names: string[];
  seated: number;
  watchers: number;
}

export interface Room {
  type: "room";
  code: string;
  invite: string;
  kind: "lobby" | "quick" | "daily";
  phase: Phase;
  options: Options;
  chosen_deal: string | null;
  host: string | null;
  seats: Member[];
  locked: boolean;
  chat: boolean;
  series: Series | null;
  next_round_ms: number | null;
}
export interface Watchers {
  type: "watchers";
  count: number;
  members: Member[];
}
export interface You {
  type: "you";
  seat: number | null;
  waiting: boolean;
  verdict: string | null;
}
export interface Race {
  type: "race";
  id: string;
  round: number;
  options: Options;
  commitment: string;
  chosen_deal: string | null;
  rated: boolean;
  daily: string | null;
  racers: Racer[];
}
export interface Clock {
  type: "clock";
  time_ms: number;
  wait_ms: number | null;
  ends_ms: number;
  closing: boolean;
}
export interface GameUpdate {
  type: "game";
  race: string;
  seat: number;
  status: Status;
  cards: Card[];
  moves: Move[];
}
export interface Moved {
  type: "moved";
  race: string;
  seq: number;
  status: Status;
  shown?: Card[];
}
export interface Refused {
  type: "refused";
  race: string;
  seq: number;
  move: Move;
  code: string;
  retry_ms?: number | null;
}
export interface Results {
  type: "results";
  race: string;
  ending: string;
  duration_ms: number;
  standings: Standing[];
  timelines: Timeline[];
  record: string | null;
}
export interface Reveal {
  salt: string;
  deck: Card[];
  seed: string | null;
}
export interface Chat {
  type: "chat";
  player: string;
  name: string;
  tag: string;
  text: string;
  spectator: boolean;
}
export type RoomUpdate =
  | Room
  | Watchers
  | You
  | Race
  | Clock
  | GameUpdate
  | Results
  | Chat
  | { type: "deal"; pyramid: Card[] | null }
  | { type: "progress"; race: string; racers: RacerProgress[] }
  | ({ type: "reveal" } & Reveal)
  | { type: "ratings"; race: string; changes: RatingChange[] };

export interface Identity {
  player: Player;
  muted: string[];
  token?: string | null;
}
export interface Welcome extends Identity {
  type: "welcome";
  version: string;
  limits: { message_bytes: number };
  base_url: string;
  local_only: boolean;
  private: boolean;
}
export interface Queued {
  type: "queued";
  preset: Preset;
  offer_bots: boolean;
}
export type Message =
  | RoomUpdate
  | Moved
  | Refused
  | Welcome
  | Queued
  | ({ type: "identity" } & Identity)
  | { type: "snapshot"; messages: RoomUpdate[] }
  | { type: "listing"; rooms: ListedRoom[] }
  | { type: "removed"; code: string; reason: string };

export interface PastRace extends Figures {
  race: string;
  finished_at: string;
  rules: Rules;
  racers: number;
  rated: boolean;
  daily: string | null;
  sealed: boolean;
}
export interface Profile {
  races: number;
  wins: number;
  firsts: number;
  best_time_ms: number | null;
  ratings: { preset: Preset; rating: number; provisional: boolean; races: number }[];
  history: PastRace[];
  more: string | null;
}
export interface Leaderboard {
  leaders: { place: number; player: Player; rating: number; races: number }[];
}
export interface DailyResult extends Figures {
  player: Player;
  race: string | null;
}
export interface Daily {
  day: string;
  rules: Rules;
  closes_in_ms: number;
  commitment: string | null;
  tried: "no" | "racing" | "done";
  entrants: number;
  table: DailyResult[];
  yours: DailyResult | null;
  reveal: Reveal | null;
}
export interface Review {
  rules: Rules;
  deck: Card[];
  moves: Move[];
  winnable: boolean | null;
  par: number | null;
  par_proven: boolean;
  line: Move[] | null;
  outcome: "won" | "alive" | "lost" | "unwinnable" | "unknown";
  turning_point: { number: number; move: Move; line: Move[] } | null;
  finish: Move[] | null;
}

export interface RecordedRacer extends Named {
  seat: number;
  status: Status;
  moves: { move: Move; time_ms: number }[];
}
export interface RaceRecord extends Reveal {
  id: string;
  finished_at: string;
  rules: Rules;
  undo: boolean;
  commitment: string;
  duration_ms: number;
  racers: RecordedRacer[];
  standings: Standing[];
}
