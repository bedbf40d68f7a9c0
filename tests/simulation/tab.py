"""A client: the SDK's real `Conversation`, on a simulated link that comes back by itself."""

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.codec import JSON, MSGPACK
from pyramid_race.protocol.errors import Close, Denied
from pyramid_race_client.sdk.conversation import Conversation, Disconnected
from tests.simulation.network import Connection


class Tab:
    def __init__(self, world, person, screen=False):
        random = world.random
        self.person, self.screen = person, screen
        self.name = f"{person.name}/{len(person.tabs)}"
        self.codec = random.choice((MSGPACK, MSGPACK, JSON))
        self.latency_ms = random.choice((1, 5, 20, 20, 150))
        self.connection = None
        self.asking = 0
        self.away_until = 0
        self._world, self._timeline = world, world.timeline
        self._offset_ms = world.between(0, 10**6)
        self._wait_ms = 100
        self._last_stored = None
        hello = requests.Hello(
            name=person.name,
            token=person.token,
            instance=f"tab-{random.getrandbits(40)}",
            bot=person.bot,
            legal=world.chance(0.15),
            restart=world.chance(0.8),
            sync=world.chance(0.05),
            brief=world.chance(0.5),
            screen=screen,
        )
        self.conversation = Conversation(self, hello)
        world.tabs.append(self)
        self._timeline.after(0, self._connect)

    @property
    def player(self):
        return self.conversation.welcome.player.id

    def now_ms(self):
        return self._timeline.now + self._offset_ms

    def call_later(self, delay_ms, callback):
        self._timeline.after(delay_ms, callback)

    def send(self, request):
        world, connection = self._world, self.connection
        if connection is None:
            self._timeline.violate("no fault", f"{self.name} sent {request} with no link")
            return
        connection.send_up(request)
        if isinstance(request, requests.Move) and world.befalls("repeat"):
            connection.send_up(world.random.choice((request, self._last_stored or request)))

    def receive(self, connection, frame):
        if connection is not self.connection:
            return
        conversation, message = self.conversation, self.codec.decode_message(frame)
        self._world.trace(self.name, "hears", message)
        in_room = conversation.view is not None
        conversation.receive(message)
        if in_room and conversation.removed:
            self._world.witness.removed(self, conversation.removed)
        if conversation.failure:
            self.close()
        elif conversation.online:
            self._wait_ms = 100
            self.person.token = conversation.hello.token
            if isinstance(message, updates.Results):
                self._world.finished_races[message.race] = None

    def lost(self, connection, close_code):
        if connection is not self.connection:
            return
        self._world.trace(self.name, "loses its link", close_code)
        self.connection = None
        self.conversation.closed()
        if close_code in (Close.BANNED, Close.FORGOTTEN):
            self.close()
        else:
            self._connect_later()

    def close(self):
        if self in self._world.tabs:
            self._world.trace(self.name, "closes", self.conversation.failure)
            self._world.tabs.remove(self)
            connection, self.connection = self.connection, None
            self.conversation.fail(Disconnected("the tab is closed"))
            if connection:
                connection.sever(0, self.latency_ms, stragglers=True)

    def ask(self, request, then=None):
        def answered(answer):
            self.asking -= 1
            outcome = answer.code if isinstance(answer, Denied) else type(answer).__name__
            self._world.seen[f"answer: {outcome.lower()}"] += 1
            if then and not isinstance(answer, Exception):
                then(answer)

        self._world.trace(self.name, "asks", request)
        self.asking += 1
        self.conversation.ask(request, answered)

    def join(self, code, watch=False):
        self.ask(requests.Join(code=code, watch=watch))

    def play(self, move, check):
        own, witness = self.conversation.own, self._world.witness
        request = requests.Move(own.race, len(own.moves) + len(own.unanswered) + 1, move)

        def settle(error):
            if error is None:
                self._last_stored = request
                witness.acknowledged(self, own.seat, request)
            elif self.conversation.own is own and not self.conversation.failure:
                witness.taken_back(self, own.seat, request, error)

        self._world.trace(self.name, "plays", request)
        self._world.ledger.intend(own.seat, request)
        self.conversation.play(move, settle, check=check)

    def _connect_later(self):
        self._timeline.after(self._world.between(self._wait_ms // 2, self._wait_ms), self._connect)
        self._wait_ms = min(2 * self._wait_ms, 2000)

    def _connect(self):
        node = self._world.node
        if self.conversation.failure:
            return
        if node and node.listening and self._timeline.now >= self.away_until:
            self.connection = Connection(self._world, node, self)
            self.conversation.opened()
        else:
            self._connect_later()
