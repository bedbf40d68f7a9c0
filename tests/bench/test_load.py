import asyncio
from functools import partial

import pytest
from websockets.frames import Frame, Opcode

from pyramid_race_client.load.driver import Driver, Shape
from pyramid_race_client.load.races import RacingRoom
from pyramid_race_client.load.tally import Delays
from pyramid_race_client.load.wire import Wire
from tests.serving import running_server


async def test_rooms_race_again_and_spectators_are_timed():
    async with running_server(messages_per_second=5000) as server:
        driver = Driver(Shape(1, 2, spectators=2, pace=0.002), partial(RacingRoom, server.url, 2))
        tally, metrics = driver.tally, server.services.metrics
        async with driver.connected():
            await driver.start()
            while tally.races < 2:
                await driver.play(0.1)

            assert not tally.errors
            assert tally.moves == metrics.moves
            assert metrics.races >= 2
            assert tally.spectator_lags.percentile_ms(100) > 0


@pytest.mark.parametrize("brief", [False, True])
async def test_a_room_that_gets_excerpts_races_again(brief):
    async with running_server(messages_per_second=5000, max_per_address=0) as server:
        size = 33 if brief else 101
        shape = Shape(1, size, spectators=1, pace=0.002)
        driver = Driver(shape, partial(RacingRoom, server.url, size, brief=brief))
        async with driver.connected():
            await driver.start()
            while server.services.metrics.races < 1 or not driver.rooms[0].racers[-1].game:
                await driver.play(0.1)

            assert not driver.tally.errors


async def test_a_server_that_goes_away_is_an_error_for_each_connection():
    server = await (serving := running_server()).__aenter__()
    driver = Driver(Shape(1, 2, spectators=1), partial(RacingRoom, server.url, 2))
    async with driver.connected():
        await serving.__aexit__(None, None, None)
        while driver.tally.errors.total() < 3:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await driver.leave()

    assert driver.tally.errors.total() == 3


def test_frames_of_each_length_are_read_however_they_are_cut():
    messages = [bytes([size % 251]) * size for size in (0, 125, 126, 65_535, 65_536, 1)]
    stream = b"".join(Frame(Opcode.BINARY, each).serialize(mask=False) for each in messages)
    for step in (1, 127, len(stream)):
        wire, received = Wire(), []
        wire.receive = received.append
        for start in range(0, len(stream), step):
            wire.data_received(stream[start : start + step])
        assert received == messages


def test_percentiles_go_by_nearest_rank():
    delays = Delays()
    assert delays.percentile_ms(50) is None
    for ms in range(200, 0, -1):
        delays.add(ms / 1000)
    assert [delays.percentile_ms(percent) for percent in (50, 99, 100)] == [100, 198, 200]
