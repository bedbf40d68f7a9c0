import pytest

from pyramid_race.cards import HIDDEN
from pyramid_race.deals import commitment
from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import Configure, Moderate, Stand
from pyramid_race_server.rooms import views
from tests.rooms.harness import DEAL

PYRAMID, STOCK = list(DEAL.deck[:28]), DEAL.deck[28:]


def watched(table, seat):
    return views.progress(table.room, table.race, seat, views.spectators_sight(table.race))


def test_a_racer_sees_only_the_stock_cards_that_they_have_turned(race):
    table = race("Ada")
    table.play("Ada", "draw", "draw")
    racer = table.race.seats["Ada"]
    assert views.own_game(table.race, racer, legal=False).cards == [*PYRAMID, *STOCK[:2]]
    assert views.moved(table.race, racer, 1, None, legal=False).shown == STOCK[:1]
    assert views.hints(table.race, racer)[0].stock_top is None


@pytest.mark.parametrize(("rank_by", "score"), [("time", 2999), ("moves", 2000), ("stock", 2000)])
def test_opponents_see_no_cards_and_no_bonus_that_gives_the_stock_away(race, rank_by, score):
    table = race("Ada", "Bo", rank_by=rank_by)
    table.play("Ada", "Qd+Ac", "draw", "Kd")
    line = views.progress(table.room, table.race, 1, "opponent")
    assert (line.cleared, line.gone, line.score, line.board) == (2, 1 << 22 | 1 << 26, score, None)


def test_an_open_spectator_sees_what_the_racer_sees(race):
    table = race("Ada", "Bo")
    table.play("Ada", "draw")
    assert (watched(table, 1).board.waste, watched(table, 1).board.stock) == (STOCK[:1], 23)


def test_a_guarded_spectator_sees_a_card_once_all_who_still_race_have(race):
    table = race("Ada", "Bo", spectate="guarded", rank_by="moves")
    table.play("Ada", "draw", "draw", "Qd+Ac")
    table.play("Bo", "draw")
    ahead = watched(table, 1)
    assert (ahead.board.waste, ahead.board.stock, ahead.board.moves) == ((HIDDEN,), None, None)
    assert ahead.score == 2000
    assert watched(table, 2).board.waste == STOCK[:1]
    table.resign("Bo")
    assert (watched(table, 1).board.waste, watched(table, 1).score) == (STOCK[:2], 2996)


def test_with_spectating_off_cards_are_shown_only_after_the_race(race):
    table = race("Ada", spectate="off")
    assert views.deal(table.race, for_racer=True).pyramid == PYRAMID
    assert views.deal(table.race, for_racer=False).pyramid is None
    assert watched(table, 1).board is None
    table.stop()
    assert views.deal(table.race, for_racer=False).pyramid == PYRAMID


def test_the_deal_is_promised_at_the_start_and_revealed_at_the_end(race):
    table = race("Ada", seed="giza")
    promise = views.race(table.room, table.race, [])
    assert "giza" not in repr([promise, table.view])
    assert views.reveal(table.room, table.race) is None
    table.stop()
    reveal = views.reveal(table.room, table.race)
    assert (commitment(reveal.salt, reveal.deck), reveal.seed) == (promise.commitment, "giza")


def test_the_host_alone_is_told_whether_the_chosen_deal_can_be_won(lobby):
    table = lobby("Ada", "Bo", seed="giza")
    table.room.verdict = (*table.room.wanted_verdict(), "winnable")
    assert [views.you(table.room, who).verdict for who in ("Ada", "Bo")] == ["winnable", None]
    table.ask("Ada", Configure(Changes(turn=3)))
    assert views.you(table.room, "Ada").verdict == "pending"


def test_a_crowd_is_counted_and_its_first_twenty_are_named(lobby):
    table = lobby("Ada")
    crowd = [f"Fan {number}" for number in range(30)]
    table.join(*crowd, watch=True)
    table.wait(2000)
    table.drop(crowd[0])
    watchers = views.watchers(table.room)
    assert (watchers.count, [member.name for member in watchers.members]) == (29, crowd[1:21])


def test_a_lobby_is_listed_while_it_is_public_unlocked_and_attended(lobby):
    assert views.listed(lobby("Ada").room) is None
    table = lobby("Ada", public=True)
    assert views.listed(table.room).names == ["Ada"]
    table.drop("Ada")
    assert views.listed(table.room) is None
    table.join("Ada")
    table.ask("Ada", Moderate(locked=True))
    assert views.listed(table.room) is None


def test_a_host_who_only_watches_is_named_first(lobby):
    table = lobby("Ada")
    table.join("Bo", watch=True)
    table.ask("Ada", Stand())
    assert [member.name for member in views.watchers(table.room).members] == ["Ada", "Bo"]


def test_the_answer_to_a_move_is_the_same_after_the_game_is_over(race):
    table = race("Ada")
    racer = table.race.seats["Ada"]
    table.play("Ada", "Qd+Ac", "draw")
    answer = views.moved(table.race, racer, 2, None, legal=False)
    table.win("Ada")
    assert views.moved(table.race, racer, 2, None, legal=False) == answer
