import assert from "node:assert/strict";
import { test } from "node:test";
import { Session } from "#web/state/session.js";
import { game, race, room } from "./samples.js";

const WELCOME = {
  type: "welcome",
  player: { id: "p", name: "Ada" },
  muted: [],
  limits: { message_bytes: 4096 },
  token: "secret",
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
  const listener = {
    changed() {},
    entered() {},
    forgotten() {},
    failed: (error) => failures.push(error.code),
  };
  const session = new Session(openSocket, { token: null, name: "Ada" }, listener);
  const hear = (message) => sockets.at(-1).onmessage({ data: JSON.stringify(message) });
  const sent = (type) => sockets.at(-1).sent.filter((message) => message.type === type);
  const greet = () => {
    sockets.at(-1).onopen();
    hear(WELCOME);
  };
  session.connection.open();
  session.join("CODE");
  greet();
  hear(SNAPSHOT);
  return { session, sockets, failures, hear, sent, greet, wait: (ms) => t.mock.timers.tick(ms) };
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
