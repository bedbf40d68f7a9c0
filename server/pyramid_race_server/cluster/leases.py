"""Which nodes are alive, and which of them holds each room.

A lease names its holder, and lasts as long as that node stays on the roster. So one renewal keeps
all of a node's leases, and leaving the roster gives them all up.

A frozen node stays on the roster until its time is up. A killed one is struck off sooner: its
system closes its sockets, so that Redis no longer counts a subscriber to its channel.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal

from msgspec import msgpack

from pyramid_race_server.cluster.membership import (
    REDIS_TROUBLE,
    Membership,
    cause_of,
    out_of_reach,
)

log = logging.getLogger(__name__)

Wish = Literal["look", "take_over", "own"]
"""`own` is for what this node already runs, or is creating: it is never put off."""

_ROUND = """
local roster, holders = KEYS[1], KEYS[2]
local me, lease_ms, standing, released, asks, prefix, may_strike_off =
  unpack(cmsgpack.unpack(ARGV[1]))
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

redis.call('ZREMRANGEBYSCORE', roster, '-inf', now)
local unbroken = redis.call('ZSCORE', roster, me) and 1 or 0
local function subscribers(node) return redis.pcall('PUBSUB', 'NUMSUB', prefix .. node)[2] end
-- The count is believed only of a Redis that can count this node.
if may_strike_off and unbroken == 1 and (subscribers(me) or 0) > 0 then
  for _, node in ipairs(redis.call('ZRANGE', roster, 0, -1)) do
    if subscribers(node) == 0 then redis.call('ZREM', roster, node) end
  end
end
if standing == 'renewing' then redis.call('ZADD', roster, now + lease_ms, me) end
if standing == 'left' then redis.call('ZREM', roster, me) end
local nodes, alive = redis.call('ZRANGE', roster, 0, -1), {}
for _, node in ipairs(nodes) do alive[node] = true end

for _, name in ipairs(released) do
  if redis.call('HGET', holders, name) == me then redis.call('HDEL', holders, name) end
end
local answers = {}
for number, ask in ipairs(asks) do
  local wish, found = ask[1], {}
  local may_take = alive[me] and (wish == 'own' or (wish == 'take_over' and unbroken == 1))
  for place, name in ipairs(ask[2]) do
    local holder = redis.call('HGET', holders, name)
    if not alive[holder] then
      if may_take then redis.call('HSET', holders, name, me)
      elseif holder then redis.call('HDEL', holders, name) end
      holder = may_take and me or ''
    end
    found[place] = holder
  end
  answers[number] = found
end
return cmsgpack.pack({unbroken, nodes, answers})
"""
_read_answer = msgpack.Decoder(tuple[int, list[str], list[list[str]]]).decode

_Ask = tuple[Wish, list[str], "asyncio.Future[list[str] | None]"]


class Leases:
    """All that is asked while one round is under way goes to Redis together in the next.

    `lapses` counts the times when this node may have lost its leases. `on_gone` is told of
    the nodes that have left the roster.
    """

    def __init__(
        self, membership: Membership, in_use: Callable[[str], bool], fit: Callable[[], bool]
    ) -> None:
        self.nodes: list[str] = []
        self.reachable = False
        self.lapses = 0
        self.on_gone: Callable[[set[str]], None] = lambda nodes: None
        self._membership = membership
        self._in_use = in_use
        self._fit = fit
        self._script = membership.redis.register_script(_ROUND)
        self._keys = [membership.key("roster"), membership.key("holders")]
        self._loop = asyncio.get_running_loop()
        self._asks: list[_Ask] = []
        self._released: set[str] = set()
        self._due = asyncio.Event()
        self._left = False
        self._good_until = self._patient_until = 0.0

    @property
    def current(self) -> bool:
        """Whether the last renewal still holds."""
        return self._loop.time() < self._good_until

    async def join(self) -> None:
        """Raises what Redis does. A trial lease shows any command that Redis forbids."""
        trial = [self._membership.node]
        await self._round([("own", trial, self._loop.create_future())])
        self.release(trial)
        await self._round([])
        self.lapses, self._patient_until = 0, 0.0

    async def ask(self, wish: Wish, names: Iterable[str]) -> dict[str, str]:
        """The holder of each, or '' for none. Raises Denied while Redis is away."""
        if not self.reachable:
            raise out_of_reach()
        names, answer = list(names), self._loop.create_future()
        self._asks.append((wish, names, answer))
        self._due.set()
        if (holders := await answer) is None:
            raise out_of_reach()
        return dict(zip(names, holders, strict=True))

    def release(self, names: Iterable[str]) -> None:
        """In the next round, unless they are in use again by then."""
        self._released.update(names)

    async def leave(self, names: Iterable[str]) -> None:
        """Ends all of this node's leases, for good. Raises Denied while Redis is away."""
        self._left = True
        self.release(names)
        await self.ask("look", ())

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._membership.beat):
                    await self._due.wait()
            self._due.clear()
            asks, self._asks = self._asks, []
            answers: Iterable[list[str] | None]
            try:
                answers = await self._round(asks)
            except REDIS_TROUBLE as error:
                if self.reachable:
                    log.warning("redis away", extra={"why": cause_of(error)})
                self.reachable = False
                self.lapse()
                asks, self._asks = asks + self._asks, []
                answers = [None] * len(asks)
            for (_, _, answer), holders in zip(asks, answers, strict=True):
                if not answer.done():
                    answer.set_result(holders)

    async def _round(self, asks: list[_Ask]) -> list[list[str]]:
        membership, began = self._membership, self._loop.time()
        standing = "left" if self._left else "renewing" if self._fit() else "unfit"
        released = [name for name in self._released if self._left or not self._in_use(name)]
        self._released.clear()
        patient = began < self._patient_until
        wishes = [("look" if patient and w == "take_over" else w, names) for w, names, _ in asks]
        # After trouble of its own, a node cannot tell a dead peer from one that is reconnecting.
        may_strike_off = standing == "renewing" and not patient
        lease_ms, prefix = round(1000 * membership.lease), membership.key("")
        request = (membership.node, lease_ms, standing, released, wishes, prefix, may_strike_off)
        try:
            async with asyncio.timeout(membership.patience):
                answer = await self._script(self._keys, [msgpack.encode(request)])
        except REDIS_TROUBLE:
            self._released.update(released)
            raise
        unbroken, nodes, answers = _read_answer(answer)
        if self.nodes and not self.reachable:
            log.warning("redis back")
        gone = set(self.nodes).difference(nodes)
        self.nodes, self.reachable = sorted(nodes), True
        if gone and unbroken:
            self.on_gone(gone)
        if not unbroken:
            self.lapse()
        if standing == "renewing":
            self._good_until = began + membership.lease
        return answers

    def lapse(self) -> None:
        """If Redis lost its data, a free lease may be a running room's: let its node ask first."""
        self.lapses += 1
        self._patient_until = self._loop.time() + self._membership.lease
