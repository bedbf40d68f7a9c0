"""One connection. As on TCP, frames keep their order, and a cut loses whatever is under way."""

from pyramid_race_server.sessions.session import Session


class _Session(Session):
    """Hashed by its number, so that a set of them has the same order in every run."""

    def __hash__(self):
        return self.transport.number


class Connection:
    """The `Transport` under a real `Session`. Each end learns of a cut in its own time."""

    def __init__(self, world, node, tab):
        self.number = len(world.connections)
        self.address = "192.0.2.1"
        self.codec = tab.codec
        self.cookie = None
        self.round_trip_ms = 0
        self.tab, self.node = tab, node
        self.cut = False
        self.race = None  # the last one announced on it
        self.unanswered = set()  # refs that the server has received
        self._world, self._timeline = world, world.timeline
        self._up_at = self._down_at = 0
        self._closing = self._deaf = False
        self.session = _Session(self, **node.session_parts)
        world.connections.append(self)

    def greeted(self):
        self.round_trip_ms = 2 * self.tab.latency_ms

    def send(self, outgoing):
        if self._closing or self.node.loop.dead:
            return
        message = outgoing.message
        frame = self.codec.encode(message)
        self._world.witness.sent(self, message, frame)
        self._down_at = self._travel(self._down_at, self._reach_tab, frame, None)

    def close(self, code, reason):
        if not self._closing:
            self._closing = True
            self._down_at = self._travel(self._down_at, self._close_tab, code, None)

    def send_up(self, request):
        stalls = not self.cut and self._world.befalls("stall")
        if stalls:  # the tab gives the link up, and yet the frame arrives in the end
            self._up_at = max(self._up_at, self._timeline.now + 3000)
        sent = (self.codec.encode(request), request)
        self._up_at = self._travel(self._up_at, self._reach_server, sent, self.node.loop)
        if stalls:
            self.sever(1000, 500, stragglers=True)

    def sever(self, tab_notices_ms, server_notices_ms, *, stragglers=False):
        """With `stragglers`, what the tab has already sent still arrives, perhaps much later."""
        if not self.cut:
            self.cut, self._deaf = True, not stragglers
            if stragglers:
                server_notices_ms += max(0, self._up_at - self._timeline.now)
            self._timeline.after(tab_notices_ms, self.tab.lost, self, None)
            self._timeline.after(server_notices_ms, self._end_session, loop=self.node.loop)

    def _travel(self, last_at, arrive, load, loop):
        if self.cut:
            return last_at
        world, now = self._world, self._timeline.now
        delay_ms = self.tab.latency_ms
        if world.befalls("delay"):
            delay_ms += world.random.choice((20, 200, 900, 4000))
        arrives_at = max(last_at, now + delay_ms)
        self._timeline.note_busy(arrives_at - now)
        self._timeline.after(arrives_at - now, arrive, load, loop=loop)
        return arrives_at

    def _reach_tab(self, frame):
        if not self.cut:
            self.tab.receive(self, frame)
            self._maybe_drop()

    def _close_tab(self, code):
        if not self.cut:
            self.cut = self._deaf = True
            self.tab.lost(self, code)

    def _reach_server(self, sent):
        if self.session.open and not self._deaf:
            frame, request = sent
            self._world.witness.received(self, request)
            self.session.receive(frame, self.codec.binary)
            self._maybe_drop()

    def _maybe_drop(self):
        """Drops fall where they hurt: between one frame and the next."""
        if self._world.befalls("drop"):
            self._world.drop(self)

    def _end_session(self):
        self._timeline.note_busy()
        self._closing = True
        self.session.end()
