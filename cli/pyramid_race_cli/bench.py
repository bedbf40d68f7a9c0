"""`pyramid-race bench`"""

import argparse
import asyncio
import errno
import gc
import socket
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import base_url
from pyramid_race.protocol.names import printable
from pyramid_race.protocol.options import MAX_PLAYERS
from pyramid_race_cli import flags
from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_cli.failures import Failure, Unusable
from pyramid_race_cli.output import print_json
from pyramid_race_client.load.driver import ANSWER_SECONDS, Driver, Shape
from pyramid_race_client.load.races import RacingRoom
from pyramid_race_client.load.tally import Tally
from pyramid_race_client.load.wire import Dropped

MAX_CONNECTIONS = 50_000  # about as many ports as one address has
MAX_SECONDS = 24 * 3600
_SPARE_MESSAGES = 1.1  # a racer also says "ready", and answers pings
_BUSY = 0.9
_LIFT_LIMITS = "to load your own server, start it with --max-per-address 0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--server", metavar="URL", required=True, help="a server of your own")
    add("--rooms", type=_count(1, MAX_CONNECTIONS), default=10, metavar="N", help="(default: 10)")
    add(
        "--players",
        type=_count(1, MAX_PLAYERS),
        default=4,
        metavar="N",
        help="racers in each room (default: 4)",
    )
    add(
        "--spectators",
        type=_count(0, MAX_CONNECTIONS),
        default=0,
        metavar="N",
        help="in each room (default: 0)",
    )
    add(
        "--pace",
        type=flags.seconds,
        default=1,
        metavar="SECONDS",
        help="between one racer's moves; 0 is as fast as the server allows (default: 1)",
    )
    add("--seconds", type=flags.seconds, default=10, metavar="S", help="of play (default: 10)")
    add("--brief", action="store_true", help="ask for excerpts of long lists, as browsers do")
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    server, shape = (
        base_url(args.server),
        Shape(args.rooms, args.players, args.spectators, args.pace),
    )
    if shape.connections > MAX_CONNECTIONS:
        raise Unusable(
            f"that is {shape.connections:,} connections; the most is {MAX_CONNECTIONS:,}"
        )
    if not 0 < args.seconds <= MAX_SECONDS:
        raise Unusable(f"--seconds must be above 0 and at most {MAX_SECONDS}")
    try:
        return run_at_capacity(_bench(server, shape, args.seconds, args.brief, args.json))
    except (Denied, OSError) as error:
        raise Failure(_explain(error, server, shape)) from None


def _count(least: int, most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least} to {most}")
        return int(text)

    return count


async def _bench(server: str, shape: Shape, seconds: float, brief: bool, as_json: bool) -> int:
    driver = Driver(shape, partial(RacingRoom, server, shape.players, brief=brief))
    tally = driver.tally
    async with driver.connected():
        await driver.start()
        host = driver.rooms[0].racers[0]
        assert host.limits
        pace = max(shape.pace, _SPARE_MESSAGES / host.limits.messages_per_second)
        gc.freeze()  # or the collector's pauses here would be taken for the server's
        began, cpu_before = time.monotonic(), time.process_time()
        async with _progress_bar(tally, seconds, shown=sys.stderr.isatty() and not as_json):
            await driver.play(seconds, pace)
        busy = (time.process_time() - cpu_before) / (time.monotonic() - began)
        if as_json:
            print_json(_figures(tally, shape, seconds, pace))
        else:
            print(_report(tally, shape, seconds, pace, busy), flush=True)
        failed = bool(tally.errors)
        await driver.leave()
    return int(failed)


@asynccontextmanager
async def _progress_bar(tally: Tally, seconds: float, shown: bool) -> AsyncIterator[None]:
    if not shown:
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    async def redraw() -> None:
        bar, began = progress.add_task("", total=seconds), time.monotonic()
        while True:
            elapsed, label = time.monotonic() - began, f"{tally.moves:,} moves"
            progress.update(bar, completed=elapsed, description=label, refresh=True)
            await asyncio.sleep(1)

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        drawing = asyncio.create_task(redraw())
        try:
            yield
        finally:
            drawing.cancel()


def _figures(tally: Tally, shape: Shape, seconds: float, pace: float) -> dict[str, object]:
    return {
        "moves": tally.moves,
        "errors": tally.errors.total(),
        "p50_ms": tally.acknowledgements.percentile_ms(50),
        "p99_ms": tally.acknowledgements.percentile_ms(99),
        "max_ms": tally.acknowledgements.percentile_ms(100),
        "spectator_max_ms": tally.spectator_lags.percentile_ms(100),
        "races": tally.races,
        "late_turns": tally.late_turns,
        "error_causes": tally.errors,
        "connections": shape.connections,
        "pace": round(pace, 6),
        "seconds": seconds,
    }


def _report(tally: Tally, shape: Shape, seconds: float, pace: float, busy: float) -> str:
    causes = ", ".join(f"{count:,} {printable(why)}" for why, count in tally.errors.most_common())
    rows = {
        "Connections": f"{shape.connections:,}",
        "Moves accepted": f"{tally.moves:,} ({tally.moves / seconds:,.0f} a second)",
        "Races finished": f"{tally.races:,}",
        "Errors": causes or "none",
    }
    for label, delays in (
        ("Move to answer", tally.acknowledgements),
        ("Spectators behind", tally.spectator_lags),
    ):
        median, p99, most = map(delays.percentile_ms, (50, 99, 100))
        if most is not None:
            rows[label] = f"median {median:.1f} ms, 99% within {p99:.1f} ms, longest {most:.1f} ms"
    lines = [f"{label:<19}{value}" for label, value in rows.items()]
    if pace > shape.pace:
        lines.append(f"The pace was {pace:.3g} s, to stay within the server's message limit.")
    if tally.late_turns:
        lines.append(f"{tally.late_turns:,} turns were missed while waiting for an answer.")
    if busy > _BUSY:
        lines.append("This command used a whole core, so the delays may be its own.")
    return "\n".join(lines)


def _explain(error: Denied | OSError, server: str, shape: Shape) -> str:
    refused = f"the server refused a load of {shape.connections:,} connections"
    if isinstance(error, Denied):
        per_address = error.code in (Code.TOO_MANY, Code.TOO_FAST)
        return f"{refused}: {error.message}" + (f"; {_LIFT_LIMITS}" if per_address else "")
    if isinstance(error, Dropped) and error.full:
        return f"{refused}: {error}; {_LIFT_LIMITS}"
    if error.errno == errno.EMFILE:
        return f"this system allows too few open files for {shape.connections:,} connections"
    if isinstance(error, TimeoutError):
        why = f"no answer in {ANSWER_SECONDS} seconds"
    elif isinstance(error, socket.gaierror):
        why = "unknown host"
    elif isinstance(error, ConnectionRefusedError):
        why = "nothing is listening there"
    else:
        why = str(error)
    return f"cannot reach a server at {server}: {why}"
