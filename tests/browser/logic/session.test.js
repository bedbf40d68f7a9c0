import assert from "node:assert/strict";
import { test } from "node:test";
import { cleanCode, routeOf } from "#web/state/routes.js";
import { Session } from "#web/state/session.js";
import { game, race, room } from "./samples.js";

const WELCOME = {
  type: "welcome",
  player: { id: "p", name: "Ada" },
  muted: [],
  limits: { message_bytes: 4096 },
  token: "secret",
  client_version: "one",
};
const SNAPSHOT = { type: "snapshot", messages: [room(), { type: "you", seat: 1 }, race(), game()] };

/** A session in mid-race, over sockets and timers that the test drives. */
function racing(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const sockets = [];
  const failures = [];
  const openSocket = () => {
    const socket = { sent: [], send: (text) => socket.sent.push(JSON.parse(text)), close() {} };
    sockets.push(socket);
    return socket;
  };
  const credentials = { token: null, name: "Ada" };
  const forgotten = [];
  const listener = {
    changed() {},
    entered() {},
    recognised() {},
    forgotten(why) {
      forgotten.push(why);
      credentials.token = null;
    },
    failed: (error) => failures.push(error.code),
  };
  const session = new Session(openSocket, credentials, listener);
  const hear = (message) => sockets.at(-1).onmessage({ data: JSON.stringify(message) });
  const sent = (type) => sockets.at(-1).sent.filter((message) => message.type === type);
  const greet = (answer = WELCOME) => {
    sockets.at(-1).onopen();
    hear(answer);
  };
  session.connection.open();
  session.join("CODE");
  greet();
  hear(SNAPSHOT);
  const wait = (ms) => t.mock.timers.tick(ms);
  return { session, sockets, failures, forgotten, hear, sent, greet, wait };
}

test("a silent link is replaced, and moves made meanwhile follow the snapshot", (t) => {
  const { session, sockets, hear, sent, greet, wait } = racing(t);
  session.play("Qd+Ac");
  wait(3000);
  assert.equal(sent("ping").length, 1);
  wait(5000);
  assert.equal(session.connection.status, "reconnecting");
  wait(250);
  greet();
  session.play("draw");
  assert.deepEqual(
    [sockets.length, sent("hello")[0].token, sent("join")[0].resume, sent("move")],
    [2, "secret", true, []],
  );
  hear(SNAPSHOT);
  assert.deepEqual(
    sent("move").map(({ seq }) => seq),
    [1, 2],
  );
});

test("moves refused for now are kept, and sent again once", (t) => {
  const { session, failures, hear, sent, wait } = racing(t);
  for (const [index, move] of ["Qd+Ac", "draw"].entries()) {
    session.play(move);
    hear({ type: "refused", race: "race", seq: index + 1, move, code: "paused", retry_ms: 500 });
  }
  wait(500);
  assert.deepEqual([sent("move").map(({ seq }) => seq), failures], [[1, 2, 1, 2], []]);
});

test("a request that is put off briefly is tried again for five seconds", async (t) => {
  const { session, hear, sent, wait } = racing(t);
  const outcome = session.ask({ type: "rematch", race: "race" }).catch((error) => error.code);
  for (let tries = 0; tries < 25; tries++) {
    hear({ type: "error", code: "wrong_phase", retry_ms: 250, ref: sent("rematch").at(-1).ref });
    await new Promise(setImmediate);
    wait(250);
    await new Promise(setImmediate);
  }
  assert.deepEqual([await outcome, sent("rematch").length], ["wrong_phase", 21]);
});

test("a refused move is rolled back and told of", (t) => {
  const { session, failures, hear } = racing(t);
  session.play("Qd+Ac");
  hear({ type: "refused", race: "race", seq: 1, move: "Qd+Ac", code: "covered", retry_ms: null });
  assert.deepEqual([session.room.race.own.game.cleared, failures], [0, ["covered"]]);
});

test("once replaced, it does not rejoin by itself", (t) => {
  const { session, sockets, hear, sent, greet, wait } = racing(t);
  hear({ type: "removed", code: "CODE", reason: "replaced" });
  sockets[0].onclose({ code: 1006 });
  wait(250);
  greet();
  assert.deepEqual([sent("join"), session.exclusion.why], [[], "removed.replaced"]);
});

test("a ban ends the attempts to connect", (t) => {
  const { session, sockets, wait } = racing(t);
  sockets[0].onclose({ code: 4002 });
  wait(60_000);
  session.connection.check();
  assert.deepEqual([session.connection.status, sockets.length], ["banned", 1]);
});

test("a deleted player comes back without the token", (t) => {
  const { sockets, sent, greet, wait } = racing(t);
  sockets[0].onclose({ code: 4003 });
  wait(250);
  greet();
  assert.deepEqual([sent("hello")[0].token, sent("join")], [undefined, []]);
});

test("a request over the size limit is refused here, and one cut off says so", async (t) => {
  const { session, sockets } = racing(t);
  await assert.rejects(session.ask({ type: "say", text: "ş".repeat(3000) }), { code: "1009" });
  const asked = session.ask({ type: "ready" });
  sockets[0].onclose({ code: 1006 });
  await assert.rejects(asked, { code: "offline" });
});

test("a token that the server does not know is dropped, and makes no namesake", (t) => {
  const { sockets, forgotten, sent, greet, wait } = racing(t);
  sockets[0].onclose({ code: 1006 });
  wait(250);
  greet({ type: "error", code: "no_such_player" });
  const [hello] = sockets[1].sent;
  assert.deepEqual([hello.known_only, hello.name, forgotten], [true, undefined, ["unknown"]]);
  wait(500);
  greet();
  assert.deepEqual([sent("hello")[0].token, sent("join")], [undefined, []]);
});

test("a name or a mute from another device counts at once", (t) => {
  const { session, hear } = racing(t);
  hear({ type: "me", player: { id: "p", name: "Bo" }, muted: ["q"], room: "CODE" });
  assert.deepEqual([session.credentials.name, session.muted], ["Bo", ["q"]]);
});

test("a room that removed the player is not offered as a way back", (t) => {
  const { session, hear } = racing(t);
  hear({ type: "me", player: WELCOME.player, muted: [], room: "CODE" });
  hear({ type: "removed", code: "CODE", reason: "kicked" });
  assert.deepEqual([session.roomElsewhere, session.stake], [null, null]);
});

test("a place in the queue that another tab took is not asked for again", (t) => {
  const { session, sockets, failures, hear, sent, greet, wait } = racing(t);
  hear({ type: "queued", preset: "beginner" });
  hear({ type: "removed", code: "", reason: "replaced" });
  sockets[0].onclose({ code: 1006 });
  wait(250);
  greet();
  assert.deepEqual([session.queued, sent("queue"), failures], [null, [], ["queued_elsewhere"]]);
});

test("a hello that is refused for now is sent again on the same socket", (t) => {
  const { session, sockets, sent, hear, greet, wait } = racing(t);
  sockets[0].onclose({ code: 1006 });
  wait(250);
  greet({ type: "error", code: "too_fast", retry_ms: 2000 });
  wait(2000);
  assert.deepEqual([sockets.length, sent("hello").length], [2, 2]);
  hear(WELCOME);
  assert.equal(session.connection.status, "connected");
});

for (const [when, noticed] of [
  ["while offline", true],
  ["over a link that is about to be found dead", false],
]) {
  test(`a leave made ${when} is sent on reconnecting, and once only`, async (t) => {
    const { session, sockets, hear, sent, greet, wait } = racing(t);
    const reconnect = async () => {
      sockets.at(-1).onclose?.({ code: 1006 });
      await new Promise(setImmediate);
      wait(250);
      greet();
    };
    if (noticed) sockets[0].onclose({ code: 1006 });
    session.leave();
    await reconnect();
    assert.deepEqual(
      sockets[1].sent.map(({ type }) => type),
      ["hello", "join", "leave"],
    );
    hear(SNAPSHOT);
    hear({ type: "me", player: WELCOME.player, muted: [], room: "CODE" });
    assert.deepEqual([session.room, session.roomElsewhere], [null, null]);
    hear({ type: "ok", ref: sent("leave")[0].ref });
    await reconnect();
    assert.deepEqual(sent("leave"), []);
  });
}

test("a race is at stake, and so is a seat among people, but not one among bots", (t) => {
  const { session, hear } = racing(t);
  const lobbyWith = (other) => {
    const seats = [{ player: "p", seat: 1 }, other];
    const messages = [{ ...room(), kind: "lobby", phase: "lobby", seats }];
    hear({ type: "snapshot", messages: [...messages, { type: "you", seat: 1 }] });
    return session.stake;
  };
  assert.deepEqual(
    [session.stake, lobbyWith({ player: "q" }), lobbyWith({ player: "q", level: "easy" })],
    ["race", "seat", null],
  );
});

test("an upgraded server reloads the page between races only", (t) => {
  const { session, sockets, hear, greet, wait } = racing(t);
  assert.equal(session.shouldReload, false);
  sockets[0].onclose({ code: 1012 });
  wait(250);
  greet({ ...WELCOME, client_version: "two" });
  assert.equal(session.shouldReload, false);
  hear(SNAPSHOT);
  assert.equal(session.shouldReload, false);
  hear({ type: "results", race: "race", standings: [] });
  assert.equal(session.shouldReload, true);
});

test("an invite is found among other words, and in full-width letters", () => {
  for (const pasted of [
    "https://a.example/r/FHJK2346 see you there",
    "Join me (https://a.example/r/fhjk2346).",
    "https://a.example/r/FHJK 2346",
    "Invite code: FHJK-2346",
    "code fhjk 2346, come quickly",
    "ＦＨＪＫ－２３４６",
  ]) {
    assert.equal(cleanCode(pasted), "FHJK2346", pasted);
  }
  assert.equal(cleanCode("Invite code: ABCD-EFGH"), "ABCDEFGH");
});

test("reports and clubs have addresses, also under a sub-path", () => {
  const root = new URL("https://a.example/games/");
  assert.deepEqual(
    ["reports/abc", "clubs/abc?season=2"].map((path) => routeOf(new URL(path, root), root)),
    [
      { screen: "report", id: "abc" },
      { screen: "club", id: "abc", season: 2 },
    ],
  );
});

test("a room with nothing left in it is not offered by the next page", (t) => {
  const { session, hear } = racing(t);
  const offered = () => {
    const next = new Session(() => {}, session.credentials, {});
    next.me = { room: session.room.info.code };
    return next.roomElsewhere;
  };
  assert.equal(offered(), session.room.info.code);
  hear({ ...game(), status: "resigned" });
  assert.equal(offered(), null);
});
