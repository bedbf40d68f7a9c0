"""A slice of the simulator, and proof that it notices bugs."""

import os
import subprocess
import sys

import pytest
from msgspec.structs import replace

from pyramid_race.layout import DECK_SIZE
from pyramid_race_client.sdk.conversation import Conversation
from pyramid_race_server.rooms import racing, views
from pyramid_race_server.runtime.outbox import Outbox
from pyramid_race_server.store import sqlite_journal
from tests.needs import ROOT
from tests.simulation.__main__ import main
from tests.simulation.world import FAULTS, World


def test_two_thousand_races_meet_every_fault_and_break_no_promise(capsys):
    assert main(["--races", "2000"]) == 0
    report = capsys.readouterr().out
    assert [fault for fault in (*FAULTS, "second tab") if f"fault: {fault}\n" not in report] == []
    assert "48  rule sets" in report


def test_a_seed_gives_the_same_story_in_another_process():
    story = (
        "from tests.simulation.world import World; print(World(7).run().witness.digest.digest())"
    )
    there = subprocess.check_output(
        [sys.executable, "-c", story], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": "1"}, text=True
    )
    here, other = (World(seed).run().witness.digest.digest() for seed in (7, 8))
    assert there.strip() == str(here) != str(other)


def answer_before_storing(patch):
    patch(Outbox, "hold", lambda self: None)


def show_spectators_the_stock(patch):
    patch(views, "spectators_sight", lambda race: DECK_SIZE)


def play_a_repeat_again(patch):
    move = racing.move

    def renumbered(room, player, sent, *rest):
        if (race := room.state.race) and player in race.seats:
            sent = replace(sent, seq=max(sent.seq, len(race.seats[player].log) + 1))
        return move(room, player, sent, *rest)

    patch(racing, "move", renumbered)


def recover_without_the_last_room_of_each_commit(patch):
    unpack = sqlite_journal._unpack_log
    patch(sqlite_journal, "_unpack_log", lambda row: unpack(row)[:-1])


def send_no_move_again_after_a_reconnect(patch):
    patch(Conversation, "_resend_moves", lambda self: setattr(self, "_holding_moves", False))


@pytest.mark.parametrize(
    ("plant", "promise"),
    [
        (answer_before_storing, "stored first"),
        (show_spectators_the_stock, "nothing hidden leaks"),
        (play_a_repeat_again, "no move doubled"),
        (recover_without_the_last_room_of_each_commit, "no move lost"),
        (send_no_move_again_after_a_reconnect, "all settles"),
    ],
)
def test_a_planted_bug_is_caught_and_its_seed_printed(plant, promise, monkeypatch, capsys):
    plant(monkeypatch.setattr)
    assert main(["--races", "1000"]) == 1
    failure = capsys.readouterr().err
    assert f"broke a promise, {promise}" in failure
    seed = failure.split()[1]
    assert main(["--seed", seed]) == 1
    assert capsys.readouterr().err == failure
