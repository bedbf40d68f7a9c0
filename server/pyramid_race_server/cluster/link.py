"""An ordered conversation between two nodes, which ends when any of it goes missing."""

import logging
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import Bus

log = logging.getLogger(__name__)

_Out = TypeVar("_Out")
_In = TypeVar("_In")


class Link(ABC, Generic[_Out, _In]):
    """What is put while the bus is busy, or in one turn of the loop, crosses as one batch."""

    _batch: ClassVar[Any]

    def __init__(self, bus: Bus, node: str, peer: str, number: int) -> None:
        self.peer = peer
        self.number = number
        self.open = True
        self.broken = False
        self.heard_at_beat = bus.beats
        self._bus = bus
        self._node = node
        self._items: list[_Out] = []
        self._sent = self._received = 0
        self._posted = self._sent_since_beat = False

    def put(self, item: _Out) -> None:
        if self.open:
            self._items.append(item)
            self._post()

    def beat(self) -> None:
        """An empty batch shows that this node lives, and gives away a lost one before it."""
        if not self._sent_since_beat:
            self._post()
        self._sent_since_beat = False

    def receive(self, batch: wire.Batch, items: list[_In]) -> None:
        if batch.number != self._received:
            self.fail("a gap")
            return
        self._received, self.heard_at_beat = batch.number + 1, self._bus.beats
        try:
            for item in items:
                if self.open:
                    self._take(item)
        except Exception:
            log.exception("link failed", extra={"peer": self.peer})
            self.fail("a fault")
        if batch.last:
            self.close()

    def fail(self, why: str) -> None:
        if self.open:
            log.warning("link broken", extra={"peer": self.peer, "why": why})
            self.broken = True
            self.close()

    def close(self) -> None:
        if self.open:
            self.open = False
            self._post()
            self._closed()

    @abstractmethod
    def _take(self, item: _In) -> None: ...

    @abstractmethod
    def _closed(self) -> None: ...

    def _gathered(self) -> list[_Out]:
        items, self._items = self._items, []
        return items

    def _post(self) -> None:
        if not self._posted:
            self._posted = True
            self._bus.post(self.peer, self._pack)

    def _pack(self) -> bytes:
        self._sent += 1
        items = self._gathered()
        self._posted, self._sent_since_beat = False, bool(items)
        return wire.encode(
            self._batch(self._node, self.number, self._sent - 1, not self.open, items)
        )
