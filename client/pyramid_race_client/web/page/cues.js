// Sounds, and what is said to a screen reader as a race goes on.

/** @import { RacerStatus } from "../protocol.js" */
import { doneText, nameInWords } from "../parts/wording.js";
import { go, route, session } from "./app.js";
import { announce, closeDialog } from "./notices.js";
import { saved } from "./saved.js";
import { t } from "./words.js";

/** Notes in hertz, played one after another. */
const TUNES = {
  pick: [523],
  draw: [330],
  remove: [659, 880],
  refuse: [165],
  tick: [440],
  start: [587, 880],
  won: [523, 659, 784, 1047],
  over: [440, 349],
  joined: [494, 587],
};

/** @type {AudioContext | null} */
let audio = null;
let last = {
  race: "",
  second: 0,
  phase: "",
  status: /** @type {RacerStatus | undefined} */ (undefined),
  seated: 0,
  leader: 0,
};
let ticker = 0;

/** Browsers allow sound only after a gesture. */
export function unlockSound() {
  if (!saved.sound || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/** @param {keyof typeof TUNES} tune */
export function sound(tune) {
  if (!saved.sound || audio?.state !== "running") return;
  for (const [index, frequency] of TUNES[tune].entries()) {
    const at = audio.currentTime + index * 0.07;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, at);
    volume.gain.linearRampToValueAtTime(0.09, at + 0.005);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 0.18);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.2);
  }
}

/** Marks what has changed in the room since the last call. */
export function cue() {
  const { room } = session;
  const clock = room?.race?.clock;
  const leader = room?.phase === "racing" ? room.race?.entries()[0] : null;
  const was = last;
  const now = (last = {
    race: room?.race?.info.id ?? "",
    second: Math.ceil((clock?.waitMs ?? 0) / 1000),
    phase: room?.phase ?? "",
    status: room?.race?.own?.status,
    seated: room?.headcount.seated ?? 0,
    leader: leader?.cleared ? leader.seat : 0,
  });
  clearTimeout(ticker);
  if (!room) return;
  if (clock && now.second) ticker = setTimeout(cue, (clock.waitMs % 1000) + 5);
  if (now.second && now.second !== was.second && now.second <= 3) sound("tick");

  if (room.racing && now.race !== was.race) {
    closeDialog();
    if (route.screen !== "room") go(`r/${room.info.code}`);
  }
  if (was.status === "racing" && now.status && now.status !== "racing") {
    closeDialog();
    sound(now.status === "won" ? "won" : "over");
    if (now.status === "won" && !room.race?.info.options.hints) saved.hasWon = true;
    announce(doneText(now.status, room.race?.results?.ending, room.race?.own?.game));
  } else if (now.phase !== was.phase) {
    if (now.phase === "racing") sound("start");
    announce(t(`phase.${now.phase}`));
  } else if (now.phase === "lobby" && now.seated > was.seated) {
    sound("joined");
  } else if (leader && now.leader && now.leader !== was.leader) {
    announce(t("race.leads", { name: nameInWords(leader), count: leader.cleared }));
  }
}
