// node relay.js PORT [lean]
// The least that a Colyseus game can be: no state, no rules, no store. Each move goes to everyone
// in the room, and the mover takes its own copy for the acknowledgement.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [port, mode] = process.argv.slice(2);
// Lean slows each room's 50 ms state timer to a minute (null would start a quicker timer), and
// pings every 15 s as pyramid-race does, not every 3 s.
const lean = mode === "lean";

class Relay extends Room {
  onCreate() {
    if (lean) this.patchRate = 60_000;
    this.onMessage("move", (_client, move) => this.broadcast("move", move));
  }
}

const transport = new WebSocketTransport(lean ? { pingInterval: 15_000 } : {});
const server = new Server({ transport, greet: false });
server.define("relay", Relay);
await server.listen(Number(port), "127.0.0.1", 4096);
