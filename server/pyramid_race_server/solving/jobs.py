"""The worker process: `python -m` this module, and feed it pickled calls.

It ends when its input does, so even a server that is killed leaves no worker behind.
"""

import os
import pickle
import signal
import struct
import sys
import time
import traceback
from collections.abc import Iterator
from random import SystemRandom

from pyramid_race.cards import Deck
from pyramid_race.dealing import search_deal
from pyramid_race.deals import Deal, DealKind
from pyramid_race.game import Game
from pyramid_race.protocol.answers import Review
from pyramid_race.protocol.updates import Verdict
from pyramid_race.record import Record
from pyramid_race.review import review as review_game
from pyramid_race.rules import Rules
from pyramid_race.solver import solve

LENGTH = struct.Struct("!I")

_searches: dict[tuple[Rules, DealKind], Iterator[Deal | None]] = {}


def find_deals(rules: Rules, kind: DealKind, most: int, seconds: float) -> list[Deal]:
    """The deals that one slice of time finds, perhaps none. The next call goes on from there."""
    deals: list[Deal] = []
    until = time.monotonic() + seconds
    while len(deals) < most and time.monotonic() < until:
        if (rules, kind) not in _searches:
            _searches[rules, kind] = search_deal(rules, kind, SystemRandom())
        if deal := next(_searches[rules, kind]):
            deals.append(deal)
            del _searches[rules, kind]
    return deals


def judge(rules: Rules, deck: Deck, budget: float) -> Verdict:
    winnable = solve(Game(deck, rules), budget=budget).winnable
    return "undecided" if winnable is None else "winnable" if winnable else "not_winnable"


def review(record: Record, seat: int, budget: float, par_budget: float) -> Review:
    return review_game(record, seat, budget, par_budget=par_budget)


def _serve(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if sys.platform != "win32":
        os.nice(niceness)
    while header := sys.stdin.buffer.read(LENGTH.size):
        job, arguments = pickle.loads(sys.stdin.buffer.read(*LENGTH.unpack(header)))
        try:
            result = pickle.dumps((job(*arguments), None))
        except Exception:
            result = pickle.dumps((None, traceback.format_exc()))
        sys.stdout.buffer.write(LENGTH.pack(len(result)) + result)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
