"""A slice of the simulator, and proof that it notices bugs."""

import os
import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

from pyramid_race.layout import DECK_SIZE
from pyramid_race_client.sdk.conversation import Conversation
from pyramid_race_server.rooms import outcome, racing, seating, series, views
from pyramid_race_server.rooms.lists import Ranking
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.group_commit import GroupCommit
from pyramid_race_server.runtime.outbox import Outbox
from pyramid_race_server.runtime.runner import RoomRunner
from pyramid_race_server.store import seasons, sqlite_journal
from pyramid_race_server.store.entries import StoreUnavailable
from tests.needs import ROOT
from tests.simulation.__main__ import main
from tests.simulation.world import FAULTS, STORIES, World


def test_seven_hundred_races_meet_every_fault_and_break_no_promise(capsys):
    assert main(["--races", "700"]) == 0
    report = capsys.readouterr().out
    expected = (
        *(f"fault: {fault}" for fault in (*FAULTS, "second tab")),
        *("series: teams", "series: knockout", "series: whole games in every round"),
        *("club events", "excerpts compared", "screens", "answer: table", "race: restarted"),
    )
    assert [each for each in expected if f"  {each}\n" not in report] == []
    assert int(re.search(r"(\d+)  rule sets", report)[1]) >= 40
    assert int(re.search(r"(\d+) with a whole game", report)[1]) > 700 / 6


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


def reveal_the_seed_after_round_one(patch):
    patch(outcome, "shown_seed", lambda room, race: race.deal.seed)


def charge_a_freeze(patch):
    patch(RoomRunner, "thaw", lambda self, frozen_at: None)


def take_a_failing_room_for_an_outage(patch):
    written = GroupCommit._written

    def try_again(self, outcome):
        written(self, StoreUnavailable("away") if isinstance(outcome, Exception) else outcome)

    patch(GroupCommit, "_written", try_again)


def show_a_racer_boards_in_an_excerpt(patch):
    line = Ranking.line
    patch(Ranking, "line", lambda self, seat, sight: line(self, seat, self.spectators_sight))


def count_each_round_as_an_event(patch):
    count = seasons.count_event

    def count_again(transaction, club, report, *rest):
        count(transaction, club, replace(report, id=report.races[-1]), *rest)

    patch(seasons, "count_event", count_again)


def keep_one_too_many_in_a_knockout(patch):
    advancing = series.advancing
    patch(series, "advancing", lambda still_in, left: min(still_in, advancing(still_in, left) + 1))


def let_anyone_host_a_club(patch):
    patch(Room, "may_host", lambda self, player: True)


def forget_rated_games(patch):
    patch(seating, "has_rated_game", lambda room, player: False)


# The last column is made more common, so that the search is short.
@pytest.mark.parametrize(
    ("plant", "promise", "common"),
    [
        (answer_before_storing, "stored first", {}),
        (show_spectators_the_stock, "nothing hidden leaks", {}),
        (play_a_repeat_again, "no move doubled", {}),
        (
            recover_without_the_last_room_of_each_commit,
            "no move lost|stored first|replay is exact",
            {"crash": 0.02},
        ),
        (send_no_move_again_after_a_reconnect, "all settles", {"whole games": 1}),
        (reveal_the_seed_after_round_one, "nothing hidden leaks", {"events": 1}),
        (charge_a_freeze, "a freeze is free", {"freeze": 0.02}),
        (take_a_failing_room_for_an_outage, "faults stay in their room", {"unwritable room": 0.01}),
        (show_a_racer_boards_in_an_excerpt, "nothing hidden leaks", {"excerpts": 1}),
        (count_each_round_as_an_event, "events count once", {"events": 1}),
        (keep_one_too_many_in_a_knockout, "tables agree with records", {"events": 1}),
        (let_anyone_host_a_club, "only club hosts host", {"events": 1}),
        (forget_rated_games, "one rated race at a time", {}),
    ],
)
def test_a_planted_bug_is_caught_and_its_seed_printed(plant, promise, common, monkeypatch, capsys):
    plant(monkeypatch.setattr)
    for name, odds in ({"whole games": 0} | common).items():
        monkeypatch.setitem(STORIES if name in STORIES else FAULTS, name, odds)
    assert main(["--races", "1000"]) == 1
    failure = capsys.readouterr().err
    assert re.search(f"broke a promise, ({promise}):", failure)
    seed = failure.split()[1]
    assert main(["--seed", seed]) == 1
    assert capsys.readouterr().err == failure
