// Generated from the Python structs by `make protocol`. Do not edit.

export const PRESETS: Record<Preset, Rules>;
export const PRESET_NAMES: Preset[];
export const DEFAULT_PRESET: Preset;
export const LEVELS: Level[];
export const DEFAULT_LEVEL: Level;
export const RULE_NAMES: (keyof Rules)[];
export const OPTIONS: Record<keyof Options, Option>;

export type Card = string;
export type Move = string;
export type Preset =
  | "beginner"
  | "classic"
  | "one_pass"
  | "hard";
export type Level =
  | "easy"
  | "medium"
  | "hard"
  | "perfect";
export type Phase =
  | "lobby"
  | "countdown"
  | "racing"
  | "results";
export type RacerStatus =
  | "racing"
  | "won"
  | "stuck"
  | "resigned"
  | "left"
  | "timeout";
export type Option =
  | { kind: "switch" }
  | { kind: "choice"; choices: (string | number)[] }
  | { kind: "count" | "seconds"; range: [number, number]; can_be_off: boolean };
export type Request =
  | HelloRequest
  | PingRequest
  | CreateRequest
  | JoinRequest
  | LeaveRequest
  | SitRequest
  | StandRequest
  | ReadyRequest
  | ConfigureRequest
  | StartRequest
  | StopRequest
  | AddBotRequest
  | KickRequest
  | MakeHostRequest
  | AddSeatsRequest
  | PauseRequest
  | SetTeamRequest
  | ShuffleTeamsRequest
  | GetTableRequest
  | FollowRequest
  | ModerateRequest
  | ReplaceNameRequest
  | MoveRequest
  | GetHintRequest
  | ResignRequest
  | RematchRequest
  | SayRequest
  | QueueRequest
  | UnqueueRequest
  | BrowseRequest
  | PlayDailyRequest
  | GetDailyRequest
  | GetReviewRequest
  | GetProfileRequest
  | GetLeaderboardRequest
  | RenameRequest
  | MuteRequest
  | GetLinkCodeRequest
  | GetRecoveryKeyRequest
  | AdoptRequest
  | SignOutRequest
  | ForgetRequest
  | AdminRequest
  | KeepClubRequest
  | GetClubRequest
  | ChangeClubRequest
  | GetHostedRequest;
export type RequestOf<T extends Request["type"]> = Request & { type: T };
export type Message =
  | Room
  | Headcount
  | Watchers
  | You
  | Race
  | Clock
  | Deal
  | GameUpdate
  | Moved
  | Refused
  | Progress
  | Results
  | Reveal
  | Ratings
  | Chat
  | Removed
  | Snapshot
  | Ok
  | ErrorAnswer
  | Welcome
  | Identity
  | Me
  | RecoveryKey
  | Hint
  | Table
  | LinkCode
  | Queued
  | Listing
  | Profile
  | Leaderboard
  | Daily
  | Review
  | Rooms
  | Club
  | Hosted;
export type RoomUpdate =
  | Room
  | Headcount
  | Watchers
  | You
  | Race
  | Clock
  | Deal
  | GameUpdate
  | Progress
  | Results
  | Reveal
  | Ratings
  | Chat;

/** What answers each type of request, unless an error does. */
export interface AnswerTo {
  hello: Welcome;
  ping: Ok;
  create: Ok;
  join: Ok;
  leave: Ok;
  sit: Ok;
  stand: Ok;
  ready: Ok;
  configure: Ok;
  start: Ok;
  stop: Ok;
  add_bot: Ok;
  kick: Ok;
  make_host: Ok;
  add_seats: Ok;
  pause: Ok;
  set_team: Ok;
  shuffle_teams: Ok;
  get_table: Table;
  follow: Ok;
  moderate: Ok;
  replace_name: Ok;
  move: Moved | Refused;
  get_hint: Hint;
  resign: Ok;
  rematch: Ok;
  say: Ok;
  queue: Ok;
  unqueue: Ok;
  browse: Ok;
  play_daily: Ok;
  get_daily: Daily;
  get_review: Review;
  get_profile: Profile;
  get_leaderboard: Leaderboard;
  rename: Identity;
  mute: Identity;
  get_link_code: LinkCode;
  get_recovery_key: RecoveryKey;
  adopt: Identity;
  sign_out: Ok;
  forget: Ok;
  admin: Rooms | Ok;
  keep_club: Club;
  get_club: Club;
  change_club: Club;
  get_hosted: Hosted;
}

export interface AddBotRequest {
  type: "add_bot";
  level?: Level;
  ref?: number | null;
}
export interface AddSeatsRequest {
  type: "add_seats";
  ref?: number | null;
}
export interface AdminRequest {
  type: "admin";
  secret: string;
  action: "ban" | "close" | "rooms" | "unban";
  target?: string;
  ref?: number | null;
}
export interface AdoptRequest {
  type: "adopt";
  code: string;
  ref?: number | null;
}
export interface Advice {
  move: string;
  reason: string;
  cards?: string[];
}
export interface Best {
  rules: Rules;
  time_ms: number;
  race: string;
}
export interface Board {
  waste: string[];
  stock: number | null;
  stock_top: string | null;
  foundation: string[] | null;
  redeals_left: number | null;
  moves: number | null;
}
export interface BrowseRequest {
  type: "browse";
  on?: boolean;
  ref?: number | null;
}
export interface ChangeClubRequest {
  type: "change_club";
  club: string;
  action: "add_host" | "delete" | "merge" | "new_season" | "remove_host" | "rename" | "replace_link" | "restore" | "separate" | "strike";
  name?: string;
  player?: string;
  report?: string;
  member?: number;
  into?: number;
  ref?: number | null;
}
export interface Changes {
  goal?: "relaxed" | "strict";
  turn?: 1 | 3;
  stock?: "closed" | "open" | "pair";
  redeals?: 0 | 1 | 2 | 3;
  players?: number;
  time_limit?: number;
  countdown?: number;
  finish_window?: number | null;
  rank_by?: "moves" | "stock" | "time";
  undo?: boolean;
  spectate?: "guarded" | "off" | "open";
  winnable?: boolean;
  rounds?: number;
  credit?: boolean;
  public?: boolean;
  deals?: "any" | "easy" | "no_guess" | "tricky" | "winnable";
  retry?: boolean;
  hints?: boolean;
  start_by?: "host" | "ready";
  teams?: 0 | 2 | 3 | 4 | 5 | 6 | 7 | 8;
  format?: "knockout" | "points";
  preset?: Preset;
  title?: string | null;
  seed?: string | null;
  deck?: string | null;
}
export interface Chat {
  type: "chat";
  player: string;
  name: string;
  tag: string;
  text: string;
  spectator: boolean;
}
export interface Clock {
  type: "clock";
  race: string;
  time_ms: number;
  wait_ms: number | null;
  ends_ms: number;
  closing: boolean;
}
export interface Club {
  type: "club";
  id: string;
  name: string;
  role: "co_host" | "guest" | "owner";
  code: string | null;
  hosts: Player[];
  ref?: number | null;
}
export interface ClubMember {
  number: number;
  name: string;
  tag: string;
}
export interface ConfigureRequest {
  type: "configure";
  options: Changes;
  ref?: number | null;
}
export interface CreateRequest {
  type: "create";
  options?: Changes;
  watch?: boolean;
  ghosts?: string | null;
  preset?: Preset | null;
  ref?: number | null;
}
export interface Daily {
  type: "daily";
  day: string;
  rules: Rules;
  closes_in_ms: number;
  commitment: string | null;
  tried: "done" | "no" | "racing";
  entrants: number;
  table: DailyResult[];
  yours: DailyResult | null;
  reveal: DailyReveal | null;
  streak?: number;
  too_fast?: boolean;
  ref?: number | null;
}
export interface DailyResult {
  place: number;
  player: Player;
  status: RacerStatus;
  cleared: number;
  time_ms: number;
  score: number;
  race: string | null;
}
export interface DailyReveal {
  salt: string;
  deck: string[];
  seed: string | null;
}
export interface Deal {
  type: "deal";
  race: string;
  pyramid: string[] | null;
}
export interface ErrorAnswer {
  type: "error";
  code: string;
  message: string;
  retry_ms?: number | null;
  ref?: number | null;
}
export interface FollowRequest {
  type: "follow";
  player?: string | null;
  ref?: number | null;
}
export interface ForgetRequest {
  type: "forget";
  ref?: number | null;
}
export interface GameUpdate {
  type: "game";
  race: string;
  seat: number;
  status: RacerStatus;
  cards: string[];
  moves: string[];
  board?: Board | null;
  legal?: string[] | null;
}
export interface GetClubRequest {
  type: "get_club";
  club: string;
  ref?: number | null;
}
export interface GetDailyRequest {
  type: "get_daily";
  day?: string | null;
  ref?: number | null;
}
export interface GetHintRequest {
  type: "get_hint";
  race: string;
  ref?: number | null;
}
export interface GetHostedRequest {
  type: "get_hosted";
  before?: string | null;
  ref?: number | null;
}
export interface GetLeaderboardRequest {
  type: "get_leaderboard";
  preset?: Preset;
  ref?: number | null;
}
export interface GetLinkCodeRequest {
  type: "get_link_code";
  ref?: number | null;
}
export interface GetProfileRequest {
  type: "get_profile";
  before?: string | null;
  ref?: number | null;
}
export interface GetRecoveryKeyRequest {
  type: "get_recovery_key";
  ref?: number | null;
}
export interface GetReviewRequest {
  type: "get_review";
  race: string;
  seat: number;
  ref?: number | null;
}
export interface GetTableRequest {
  type: "get_table";
  start?: number;
  count?: number;
  name?: string;
  results?: boolean;
  ref?: number | null;
}
export interface Headcount {
  type: "headcount";
  seated: number;
  ready: number;
  teams?: number[];
}
export interface HelloRequest {
  type: "hello";
  name?: string | null;
  token?: string | null;
  instance?: string;
  bot?: boolean;
  legal?: boolean;
  restart?: boolean;
  sync?: boolean;
  cookie?: boolean;
  known_only?: boolean;
  brief?: boolean;
  screen?: boolean;
  ref?: number | null;
}
export interface Hint {
  type: "hint";
  race: string;
  seq: number;
  advice: Advice | null;
  ref?: number | null;
}
export interface Hosted {
  type: "hosted";
  clubs: OwnClub[];
  reports: HostedReport[];
  more: string | null;
  ref?: number | null;
}
export interface HostedReport {
  id: string;
  title: string | null;
  finished_at: string;
  racers: number;
  played: number;
  rounds: number;
}
export interface Identity {
  type: "identity";
  player: Player;
  muted: string[];
  token?: string | null;
  ref?: number | null;
}
export interface InspectedRoom {
  code: string;
  kind: "daily" | "lobby" | "quick";
  phase: Phase;
  public: boolean;
  members: Member[];
}
export interface JoinRequest {
  type: "join";
  code: string;
  watch?: boolean;
  resume?: boolean;
  ref?: number | null;
}
export interface KeepClubRequest {
  type: "keep_club";
  name: string;
  ref?: number | null;
}
export interface KickRequest {
  type: "kick";
  player: string;
  ref?: number | null;
}
export interface Leader {
  place: number;
  player: Player;
  rating: number;
  races: number;
}
export interface Leaderboard {
  type: "leaderboard";
  preset: Preset;
  leaders: Leader[];
  ref?: number | null;
}
export interface LeaveRequest {
  type: "leave";
  ref?: number | null;
}
export interface Limits {
  message_bytes: number;
  messages_per_second: number;
  message_burst: number;
  name_length: number;
  chat_length: number;
  moves_per_game: number;
}
export interface LinkCode {
  type: "link_code";
  code: string;
  expires_ms: number;
  ref?: number | null;
}
export interface ListedRoom {
  code: string;
  kind: "daily" | "lobby" | "quick";
  phase: Phase;
  options: Options;
  names: string[];
  seated: number;
  watchers: number;
}
export interface Listing {
  type: "listing";
  rooms: ListedRoom[];
}
export interface MakeHostRequest {
  type: "make_host";
  player: string;
  ref?: number | null;
}
export interface Me {
  type: "me";
  player: Player;
  muted: string[];
  room: string | null;
  link_code_open: boolean;
  has_recovery_key: boolean;
}
export interface Member {
  player: string;
  name: string;
  tag: string;
  bot: boolean;
  level: Level | null;
  ghost: boolean;
  seat: number | null;
  ready: boolean;
  connected: boolean;
  team?: number | null;
}
export interface Mistake {
  number: number;
  advice: Advice;
  better: string | null;
}
export interface ModerateRequest {
  type: "moderate";
  locked?: boolean | null;
  chat?: boolean | null;
  ref?: number | null;
}
export interface MoveRequest {
  type: "move";
  race: string;
  seq: number;
  move: string;
  ref?: number | null;
}
export interface Moved {
  type: "moved";
  race: string;
  seq: number;
  status: RacerStatus;
  shown?: string[];
  board?: Board | null;
  legal?: string[] | null;
  ref?: number | null;
  warning?: Advice | null;
}
export interface MuteRequest {
  type: "mute";
  player: string;
  on?: boolean;
  ref?: number | null;
}
export interface Ok {
  type: "ok";
  ref?: number | null;
}
export interface Options {
  goal: "relaxed" | "strict";
  turn: 1 | 3;
  stock: "closed" | "open" | "pair";
  redeals: 0 | 1 | 2 | 3;
  players: number;
  time_limit: number;
  countdown: number;
  finish_window: number | null;
  rank_by: "moves" | "stock" | "time";
  undo: boolean;
  spectate: "guarded" | "off" | "open";
  winnable: boolean;
  rounds: number;
  credit: boolean;
  public: boolean;
  deals: "any" | "easy" | "no_guess" | "tricky" | "winnable";
  retry: boolean;
  hints: boolean;
  start_by: "host" | "ready";
  teams: 0 | 2 | 3 | 4 | 5 | 6 | 7 | 8;
  format: "knockout" | "points";
}
export interface OwnClub {
  id: string;
  name: string;
  role: "co_host" | "guest" | "owner";
}
export interface PastRace {
  race: string;
  finished_at: string;
  rules: Rules;
  racers: number;
  place: number;
  status: RacerStatus;
  cleared: number;
  time_ms: number;
  score: number;
  rated: boolean;
  daily: string | null;
  sealed: boolean;
  report: string | null;
}
export interface PauseRequest {
  type: "pause";
  on?: boolean;
  ref?: number | null;
}
export interface PingRequest {
  type: "ping";
  ref?: number | null;
}
export interface PlayDailyRequest {
  type: "play_daily";
  ref?: number | null;
}
export interface Player {
  id: string;
  name: string;
  tag: string;
}
export interface Profile {
  type: "profile";
  player: Player;
  races: number;
  wins: number;
  firsts: number;
  best_time_ms: number | null;
  ratings: Rating[];
  history: PastRace[];
  more: string | null;
  bests?: Best[];
  streak?: number;
  ref?: number | null;
}
export interface Progress {
  type: "progress";
  race: string;
  racers: RacerProgress[];
  shown?: Racer[];
  teams?: number[];
  racing?: number | null;
}
export interface QueueRequest {
  type: "queue";
  preset?: Preset;
  bots?: boolean;
  levels?: Level[];
  deals?: "any" | "easy" | "no_guess" | "tricky" | "winnable";
  retry?: boolean;
  ref?: number | null;
}
export interface Queued {
  type: "queued";
  preset: Preset;
  offer_bots: boolean;
  here?: number;
}
export interface Race {
  type: "race";
  id: string;
  round: number;
  options: Options;
  commitment: string;
  chosen_deal: "deck" | "repeat" | "seed" | null;
  rated: boolean;
  daily: string | null;
  racers: Racer[];
  deals?: "any" | "easy" | "no_guess" | "tricky" | "winnable" | null;
  unrated?: string | null;
  advancing?: number | null;
  count?: number | null;
}
export interface RaceRecord {
  version: number;
  id: string;
  finished_at: string;
  rules: Rules;
  time_limit: number;
  finish_window: number | null;
  rank_by: "moves" | "stock" | "time";
  undo: boolean;
  credit: boolean;
  chosen_deal: "deck" | "repeat" | "seed" | null;
  rated: boolean;
  daily: string | null;
  deck: string[];
  seed: string | null;
  salt: string;
  commitment: string;
  ending: "abandoned" | "finish_window" | "finished" | "stopped" | "time_limit";
  duration_ms: number;
  racers: RecordedRacer[];
  standings: Standing[];
  deals: "any" | "easy" | "no_guess" | "tricky" | "winnable" | null;
  retry: boolean;
  hints: boolean;
}
export interface Racer {
  seat: number;
  player: string;
  name: string;
  tag: string;
  bot: boolean;
  ghost: boolean;
  team?: number | null;
  out?: boolean;
}
export interface RacerProgress {
  seat: number;
  status: RacerStatus;
  connected: boolean;
  cleared: number;
  gone: number;
  score: number;
  board?: Board | null;
  time_ms?: number | null;
  place?: number | null;
  place_in?: number | null;
}
export interface Rating {
  preset: Preset;
  rating: number;
  provisional: boolean;
  races: number;
}
export interface RatingChange {
  seat: number;
  before: number;
  after: number;
  provisional: boolean;
}
export interface Ratings {
  type: "ratings";
  race: string;
  changes: RatingChange[];
}
export interface ReadyRequest {
  type: "ready";
  on?: boolean;
  ref?: number | null;
}
export interface RecordedRacer {
  seat: number;
  name: string;
  status: RacerStatus;
  bot: boolean;
  ghost: boolean;
  moves: TimedMove[];
}
export interface RecoveryKey {
  type: "recovery_key";
  key: string;
  ref?: number | null;
}
export interface Refused {
  type: "refused";
  race: string;
  seq: number;
  move: string;
  code: string;
  message: string;
  card?: string | null;
  retry_ms?: number | null;
  board?: Board | null;
  legal?: string[] | null;
  ref?: number | null;
}
export interface RematchRequest {
  type: "rematch";
  race: string;
  same_deal?: boolean;
  ref?: number | null;
}
export interface Removed {
  type: "removed";
  code: string;
  reason: "closed" | "failed" | "kicked" | "replaced";
}
export interface RenameRequest {
  type: "rename";
  name: string;
  ref?: number | null;
}
export interface ReplaceNameRequest {
  type: "replace_name";
  player: string;
  name: string;
  ref?: number | null;
}
export interface Report {
  id: string;
  title: string | null;
  host: string | null;
  club: string | null;
  finished_at: string;
  rules: Rules;
  rank_by: "moves" | "stock" | "time";
  format: "knockout" | "points";
  rounds: number;
  races: (string | null)[];
  standings: ReportLine[];
  teams: TeamTotal[];
}
export interface ReportLine {
  place: number;
  name: string;
  tag: string;
  bot: boolean;
  ghost: boolean;
  team: number | null;
  out_after: number | null;
  total: number;
  time_ms: number;
  scores: (number | null)[];
}
export interface ResignRequest {
  type: "resign";
  race: string;
  ref?: number | null;
}
export interface Results {
  type: "results";
  race: string;
  ending: "abandoned" | "finish_window" | "finished" | "stopped" | "time_limit";
  duration_ms: number;
  standings: Standing[];
  timelines: Timeline[];
  record: string | null;
  too_fast?: number[];
  report?: string | null;
  series?: Series | null;
}
export interface Reveal {
  type: "reveal";
  race: string;
  salt: string;
  deck: string[];
  seed: string | null;
}
export interface Review {
  type: "review";
  race: string;
  seat: number;
  rules: Rules;
  deck: string[];
  moves: string[];
  winnable: boolean | null;
  par: number | null;
  par_proven: boolean;
  line: string[] | null;
  outcome: "alive" | "lost" | "unknown" | "unwinnable" | "won";
  turning_point: TurningPoint | null;
  finish: string[] | null;
  mistake?: Mistake | null;
  ref?: number | null;
}
export interface Room {
  type: "room";
  code: string;
  invite: string;
  kind: "daily" | "lobby" | "quick";
  phase: Phase;
  options: Options;
  chosen_deal: "deck" | "repeat" | "seed" | null;
  host: string | null;
  seats: Member[];
  locked: boolean;
  chat: boolean;
  series: Series | null;
  next_round_ms: number | null;
  title?: string | null;
  paused?: boolean;
  showing_results?: boolean;
  club?: string | null;
  excerpt?: boolean;
}
export interface Rooms {
  type: "rooms";
  rooms: InspectedRoom[];
  ref?: number | null;
}
export interface Row {
  player: string;
  name: string;
  tag: string;
  place: number;
  seat?: number | null;
  bot?: boolean;
  ghost?: boolean;
  connected?: boolean;
  ready?: boolean;
  team?: number | null;
  out?: boolean;
  status?: RacerStatus | null;
  cleared?: number;
  score?: number;
  time_ms?: number | null;
  total?: number | null;
  place_in?: number | null;
}
export interface Rules {
  goal: "relaxed" | "strict";
  turn: 1 | 3;
  stock: "closed" | "open" | "pair";
  redeals: 0 | 1 | 2 | 3;
}
export interface SayRequest {
  type: "say";
  text: string;
  ref?: number | null;
}
export interface SeasonEntry {
  place: number;
  member: number;
  name: string;
  tag: string;
  points: number;
  events: number;
  wins: number;
  by_event: (number | null)[];
  merged: ClubMember[];
}
export interface SeasonEvent {
  report: string;
  has_report: boolean;
  title: string | null;
  held_at: string;
  people: number;
  struck: boolean;
}
export interface SeasonTable {
  id: string;
  name: string;
  season: number;
  seasons: number;
  events: SeasonEvent[];
  standings: SeasonEntry[];
}
export interface Series {
  played: number;
  rounds: number;
  totals: Total[];
  winner: string | null;
  teams?: TeamTotal[];
  still_in?: number | null;
  count?: number | null;
}
export interface SetTeamRequest {
  type: "set_team";
  player: string;
  team: number;
  ref?: number | null;
}
export interface ShuffleTeamsRequest {
  type: "shuffle_teams";
  ref?: number | null;
}
export interface SignOutRequest {
  type: "sign_out";
  ref?: number | null;
}
export interface SitRequest {
  type: "sit";
  ref?: number | null;
}
export interface Snapshot {
  type: "snapshot";
  messages: (Room | Headcount | Watchers | You | Race | Clock | Deal | GameUpdate | Progress | Results | Reveal | Ratings | Chat)[];
}
export interface StandRequest {
  type: "stand";
  ref?: number | null;
}
export interface Standing {
  seat: number;
  name: string;
  place: number;
  status: RacerStatus;
  cleared: number;
  penalty: number;
  stock_left: number;
  moves: number;
  time_ms: number;
  credit_ms: number;
  score: number;
  bot: boolean;
  ghost: boolean;
}
export interface StartRequest {
  type: "start";
  ref?: number | null;
}
export interface StopRequest {
  type: "stop";
  race: string;
  play_out?: boolean;
  ref?: number | null;
}
export interface Table {
  type: "table";
  count: number;
  rows: Row[];
  ref?: number | null;
}
export interface TeamTotal {
  team: number;
  place: number;
  score: number;
  scores: (number | null)[];
}
export interface TimedMove {
  move: string;
  time_ms: number;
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
  time_ms: number;
  scores: (number | null)[];
  tag?: string;
  team?: number | null;
  out_after?: number | null;
}
export interface TurningPoint {
  number: number;
  move: string;
  line: string[];
}
export interface UnqueueRequest {
  type: "unqueue";
  ref?: number | null;
}
export interface Watchers {
  type: "watchers";
  count: number;
  members: Member[];
  waiting?: number;
  screens?: number;
}
export interface Welcome {
  type: "welcome";
  version: string;
  player: Player;
  muted: string[];
  limits: Limits;
  base_url: string;
  local_only: boolean;
  private: boolean;
  token?: string | null;
  client_version?: string;
  ref?: number | null;
}
export interface You {
  type: "you";
  seat: number | null;
  waiting: boolean;
  verdict: "not_winnable" | "pending" | "undecided" | "winnable" | null;
  place_in_line?: number | null;
  alias?: string | null;
}
