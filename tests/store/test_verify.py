import codecs
import copy
import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyramid_race.rules import Rules
from pyramid_race.text import BadText
from pyramid_race.verify import MAX_RECORD_BYTES, read_record, verify
from tests.store.samples import GAMES, WIN, record_of

RECORD = record_of(("İpek", WIN, 500), ("李雷", WIN, 700), ("easy-bot", WIN[:9], 900), credit=True)
TEXT = msgspec.json.encode(RECORD).decode()
PLAIN = json.loads(TEXT)


def changed(changes):
    """The record's file with a value set at each path, such as `racers.0.name`."""
    record = copy.deepcopy(PLAIN)
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        place = record
        for step in steps:
            place = place[step]
        place[last] = value
    return json.dumps(record).encode()


def paths_in(value, prefix=""):
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    for key in list(keys)[: None if isinstance(value, dict) else 3]:
        yield f"{prefix}{key}"
        yield from paths_in(value[key], f"{prefix}{key}.")


@pytest.mark.parametrize("undo", [False, True])
def test_whole_games_under_every_rule_set_verify(undo):
    for game in GAMES:
        moves = game["moves"].split()
        if undo:
            moves[:0] = [moves[0], "undo"]
        record = record_of(
            ("ann", moves, 100), deck=game["deck"].split(), rules=Rules(**game["rules"]), undo=undo
        )
        assert verify(read_record(msgspec.json.encode(record))) == []


DECK, LAST = PLAIN["deck"], len(WIN) - 1


@pytest.mark.parametrize(
    ("changes", "first"),
    [
        ({"deck.50": DECK[51], "deck.51": DECK[50]}, "do not give the commitment"),
        ({"deck.0": DECK[1]}, f"the deck: {DECK[1]} appears twice"),
        ({"deck.0": DECK[0].lower()}, "standard spelling"),
        ({"salt": "0" * 32}, "do not give the commitment"),
        ({"seed": "other"}, "the seed 'other' does not give the deck"),
        ({"racers.1.moves.0.move": "Kh"}, "seat 2, move 1: Kh is illegal: Kh is covered"),
        ({"racers.0.moves.1.move": "\x1b[2J"}, r"seat 1, move 2: '\x1b[2J' is not a move"),
        ({"racers.0.moves.1.move": "undo"}, "undo is off"),
        ({"racers.0.moves.2.time_ms": 1}, "move 3: at 1 ms it is earlier than the move before"),
        ({"racers.0.moves.0.time_ms": -1}, "earlier than the start"),
        ({f"racers.1.moves.{LAST}.time_ms": 299_000}, "after the race's end"),
        ({f"racers.0.moves.{LAST}.time_ms": 30_000}, "seat 1, standings: time_ms is"),
        ({"racers.0.moves.0.credit_ms": 251}, "credited 251 ms, where 0 to 250 is allowed"),
        ({"racers.0.moves.0.time_ms": 79}, "credited 80 ms, where 0 to 79 is allowed"),
        ({"racers.0.moves.1.credit_ms": 1}, "move 2: it is credited 1 ms, where none is allowed"),
        ({"racers.0.moves.0.credit_ms": -5}, "credited -5 ms"),
        ({"racers.0.moves.0.credit_ms": 81}, "standings: credit_ms is"),
        ({"credit": False}, "where none is allowed"),
        ({"racers.0.status": "left"}, "the moves leave the game won"),
        ({"racers.2.status": "won"}, "could go on"),
        ({"racers.2.status": "stuck"}, "could go on"),
        ({"racers.2.status": "racing"}, "still racing"),
        ({"racers.2.status": "timeout", "standings.2.status": "timeout"}, "ran out of time"),
        ({"racers.1.seat": 1}, "two racers have seat 1"),
        ({"racers": []}, "1 to 1000 racers"),
        ({"standings.1.score": 28_999}, "seat 2, standings: score is 28999, but should be 28"),
        ({"standings.0.place": 2, "standings.1.place": 1}, "place is 2, but should be 1"),
        ({"standings.0.name": "李雷"}, "name is '李雷', but should be 'İpek'"),
        ({"standings.2.bot": False}, "bot is false, but should be true"),
        ({"standings": PLAIN["standings"][::-1]}, "not in order of place"),
        ({"standings": PLAIN["standings"][:2]}, "one line for each racer"),
        ({"rank_by": "moves"}, "standings: score is"),
        ({"time_limit": 0}, "time_limit is not from 1 to 3600"),
        ({"time_limit": 1e308}, "time_limit is not from 1 to 3600"),
        ({"time_limit": 10}, "outside its time limit"),
        ({"finish_window": 1}, f"its finish_window falls at {500 * len(WIN) + 1000} ms"),
        ({"ending": "time_limit"}, "its time_limit falls at 300000 ms"),
        ({"rated": True, "undo": True}, "cannot be rated"),
    ],
)
def test_the_first_problem_names_what_was_changed(changes, first):
    assert first in verify(read_record(changed(changes)))[0]


def test_blanked_names_and_unknown_keys_do_no_harm():
    changes = {"racers.0.name": "", "standings.1.name": "", "note": {"later": [1]}}
    assert verify(read_record(changed(changes))) == []


INDENTED = json.dumps(PLAIN, indent=4, sort_keys=True, ensure_ascii=False) + "\n"


@pytest.mark.parametrize(
    "data",
    [
        INDENTED.encode(),
        INDENTED.replace("\n", "\r\n").encode("utf-8-sig"),
        INDENTED.encode("utf-16"),
        INDENTED.encode("utf-16-be"),
        codecs.BOM_UTF8 * 2 + TEXT.encode(),
        json.dumps(PLAIN).encode(),
    ],
    ids=["indented", "crlf-bom", "utf-16", "utf-16-be", "two-boms", "escaped"],
)
def test_a_record_that_an_editor_saved_again_reads_the_same(data):
    assert read_record(data) == RECORD


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"<!doctype html>", "starts with '<!doctype html>'"),
        (lambda: TEXT[:-99].encode(), "truncated"),
        (lambda: b"{}", "missing required field `version`"),
        (lambda: b'{"version": 3, "racers": "anything"}', "has version 3.*upgrade"),
        (lambda: changed({"version": 0}), "no record version 0"),
        (lambda: changed({"racers.1.moves.2.time_ms": "soon"}), r"racers\[1\].moves\[2\].time_ms"),
        (lambda: changed({"ending": "x" * 10_000}), r"^.{99,200}\$.ending`$"),
        (lambda: b'{"version": 1, "a":' + b"[" * 5_000_000, "nested too deeply"),
        (lambda: b'{"a":' * 1_000_000, "nested too deeply"),
        (lambda: TEXT.encode().ljust(MAX_RECORD_BYTES + 1), "at most 160 MiB"),
    ],
)
def test_what_is_no_record_is_refused_with_its_cause(make, cause):
    with pytest.raises(BadText, match=cause):
        read_record(make())


ANY_VALUE = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=2),
)


@given(st.sampled_from(list(paths_in(PLAIN))), ANY_VALUE | st.sampled_from([10**400, "\ud800"]))
def test_any_one_value_gives_a_verdict_or_a_refusal(path, value):
    try:
        record = read_record(changed({path: value}))
    except BadText:
        return
    problems = verify(record)
    if path.startswith(("deck", "salt", "commitment", "standings")) and "name" not in path:
        assert bool(problems) == (record != RECORD)
