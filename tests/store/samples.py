"""Races that were really played, for tests that need a record."""

import itertools
import json
import sqlite3
from contextlib import closing

import psycopg
from msgspec.structs import replace

from pyramid_race.deals import commitment, shuffle
from pyramid_race.game import Game
from pyramid_race.record import Record, RecordedRacer
from pyramid_race.rules import Rules
from pyramid_race.scoring import Entry, Run, rank
from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store.entries import Append
from tests.needs import ROOT

DAY = 86_400
TODAY = "2027-01-15"
MIDNIGHT = 1_799_971_200  # when TODAY begins
NOW = MIDNIGHT + DAY / 2

GAMES = [json.loads(line) for line in (ROOT / "tests/data/games.jsonl").read_text().splitlines()]
SEED, RULES, WIN = GAMES[0]["seed"], Rules(**GAMES[0]["rules"]), GAMES[0]["moves"].split()
SALT = "5a" * 16

_numbers = itertools.count(1)


def record_of(*games, deck=None, rules=RULES, credit=False, **changes):
    """Each game is (name, moves, milliseconds a move)."""
    seed, deck = (None, tuple(deck)) if deck else (SEED, shuffle(SEED))
    undo = changes.get("undo", False)
    racers, entries = [], []
    for seat, (name, moves, pace_ms) in enumerate(games, 1):
        run = Run(Game(deck, rules, undo))
        for number, move in enumerate(moves, 1):
            run.play(move, number * pace_ms, run.credit_for(number * pace_ms, 80 * credit))
        status = str(run.game.status).replace("playing", "resigned")
        if undo and status == "stuck":
            status = "resigned"
        kind = {"bot": name.endswith("-bot"), "ghost": name.endswith("-ghost")}
        racers.append(
            RecordedRacer(seat=seat, name=name, status=status, moves=list(run.log), **kind)
        )
        entries.append(Entry(seat, name, status, run.best, **kind))
    record = Record(
        version=1,
        id=f"race{next(_numbers):06}",
        finished_at=f"{TODAY}T12:00:00Z",
        rules=rules,
        time_limit=300,
        finish_window=None,
        rank_by="time",
        undo=False,
        credit=credit,
        chosen_deal=None,
        rated=False,
        daily=None,
        deck=deck,
        seed=seed,
        salt=SALT,
        commitment=commitment(SALT, deck),
        ending="finished",
        duration_ms=max(len(moves) * pace_ms for _, moves, pace_ms in games),
        racers=racers,
        standings=rank(entries, "time", 300_000),
    )
    return replace(record, **changes)


def race_of(*players, now=NOW, preset="beginner", **changes):
    """All win, and are placed in this order. A player's name is their id."""
    record = record_of(*((name, WIN, 300 + 10 * n) for n, name in enumerate(players)), **changes)
    ids = [player.removesuffix("-ghost") for player in players]
    return FinishedRace(record, dict(enumerate(ids, 1)), preset, now)


def add_players(store, *players, now=NOW):
    """A player's token hash is their id."""
    for player in players:
        store.players.add(player, player, player.encode(), player.endswith("-bot"), now)


def finish(store, race):
    """Stores the race from a room of its own, and returns its rating changes."""
    append = Append(f"R{next(_numbers)}", 0, 0, [b"race"], finished=(race,), closed=True)
    receipt = store.journal.commit([append])
    assert not receipt.stale
    return receipt.ratings.get(race.record.id, [])


def sql(location, statement):
    """Runs one statement behind the store's back."""
    connect = psycopg.connect if "://" in str(location) else sqlite3.connect
    with closing(connect(location)) as connection:
        cursor = connection.execute(statement)
        rows = cursor.fetchall() if cursor.description else None
        connection.commit()
    return rows
