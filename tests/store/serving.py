"""A real server process that can be killed, and racers who check what it told them."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from pyramid_race.protocol import updates
from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from tests.serving import COMMAND, ServerProcess


class StoreServer(ServerProcess):
    """A server on this database, for racers who are quicker than people."""

    def __init__(self, location, home, command=COMMAND):
        flags = (f"--database={location}", "--messages-per-second=1000", "--max-lag-ms=60000")
        super().__init__(Path(home), *flags, command=command)

    async def get(self, path):
        def fetch():
            try:
                with urlopen(self.url + path, timeout=60) as response:
                    return response.status, response.read()
            except HTTPError as error:
                with error:
                    return error.code, b""

        return await asyncio.to_thread(fetch)

    async def wait_for_health(self, status):
        deadline = time.monotonic() + 60
        while self.process.returncode is None and time.monotonic() < deadline:
            with suppress(OSError):
                if (await self.get("/healthz"))[0] == status:
                    return
            await asyncio.sleep(0.05)
        raise AssertionError(f"/healthz never gave {status}:\n{self.log.read_text()}")

    async def verified_record(self, race):
        status, body = await self.get(f"/races/{race}.json")
        assert status == 200
        record = read_record(body)
        assert verify(record) == []
        return record


class Witness(Client):
    """Notes on the wire whatever the server takes back, which the SDK might quietly mend."""

    def __init__(self, address, **options):
        super().__init__(address, **options)
        self.acknowledged = 0
        self.refusals = set()
        self.faults = []
        self._cleared = {}
        self._results = None
        self.listen(self._check)

    def _check(self, message):
        match message:
            case updates.Snapshot():
                for update in message.messages:
                    self._check(update)
                kinds = set(map(type, message.messages))
                if self.acknowledged and updates.OwnGame not in kinds:
                    self.faults.append("lost the whole game")
                if self._results and updates.Results not in kinds:
                    self.faults.append("lost the results")
            case updates.Moved():
                self.acknowledged = max(self.acknowledged, message.seq)
            case updates.OwnGame():
                if len(message.moves) < self.acknowledged:
                    self.faults.append(f"lost moves: {len(message.moves)} of {self.acknowledged}")
                self.acknowledged = len(message.moves)
            case updates.Refused():
                self.refusals.add(message.code)
            case updates.Progress():
                for racer in message.racers:
                    if racer.cleared < self._cleared.get(racer.seat, 0):
                        self.faults.append(f"lost progress of seat {racer.seat}")
                    self._cleared[racer.seat] = racer.cleared
            case updates.Results():
                if self._results not in (None, message.standings):
                    self.faults.append("the results changed")
                self._results = message.standings


async def seat_together(racers, **options):
    """Opens a lobby for exactly these racers. Their race starts when all are ready."""
    invite = await racers[0].create(players=len(racers), countdown=0, **options)
    for racer in racers[1:]:
        await racer.join(invite)
    return invite


async def check_race(server, racer, moves):
    """The racer's race ends, and its record holds exactly these moves of theirs."""
    results = await racer.wait_for_results()
    assert racer.faults == []
    record = await server.verified_record(results.race)
    assert record.standings == results.standings
    (own,) = (recorded for recorded in record.racers if recorded.seat == racer.seat)
    assert [timed.move for timed in own.moves] == moves
    return record
