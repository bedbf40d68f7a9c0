"""The worker process: `python -m` this module, and feed it pickled calls.

It ends when its input does, so even a server that is killed leaves no worker behind.
"""

import os
import pickle
import signal
import struct
import sys
import time
from random import SystemRandom

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal
from pyramid_race.game import Game
from pyramid_race.protocol.answers import Review
from pyramid_race.protocol.updates import Verdict
from pyramid_race.record import Record
from pyramid_race.rules import Rules

LENGTH = struct.Struct("!I")
_BATCH_SECONDS = 0.03


def find_deals(rules: Rules, most: int) -> list[Deal]:
    """At least one; more while they come quickly."""
    from pyramid_race.winnable import winnable_deal

    deals: list[Deal] = []
    until = time.monotonic() + _BATCH_SECONDS
    while not deals or (len(deals) < most and time.monotonic() < until):
        deals.append(winnable_deal(rules, SystemRandom())[0])
    return deals


def judge(rules: Rules, deck: Deck, budget: float) -> Verdict:
    from pyramid_race.solver import solve

    winnable = solve(Game(deck, rules), budget=budget).winnable
    return "undecided" if winnable is None else "winnable" if winnable else "not_winnable"


def review(record: Record, seat: int, budget: float) -> Review:
    from pyramid_race.review import review

    return review(record, seat, budget)


def _serve(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if sys.platform != "win32":
        os.nice(niceness)
    while header := sys.stdin.buffer.read(LENGTH.size):
        job, arguments = pickle.loads(sys.stdin.buffer.read(*LENGTH.unpack(header)))
        result = pickle.dumps(job(*arguments))
        sys.stdout.buffer.write(LENGTH.pack(len(result)) + result)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
