"""Who is sent what, and when."""

from pyramid_race.protocol.answers import Error, Ok
from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import (
    AddBot,
    Configure,
    Kick,
    Moderate,
    Ready,
    Say,
    Stand,
    Start,
)
from pyramid_race.protocol.updates import (
    Chat,
    Clock,
    Deal,
    OwnGame,
    Progress,
    Race,
    Refused,
    Removed,
    Results,
    Reveal,
    Room,
    Snapshot,
    Watchers,
    You,
)
from pyramid_race_server.runtime.runner import Hold
from tests.games import WIN
from tests.runtime.harness import CODE


def heard(connection):
    return [line.text for line in connection.all(Chat)]


async def test_a_newcomer_gets_a_snapshot_first_and_the_others_hear_of_them(fake):
    ada, bo = await fake.lobby("Ada", "Bo")
    await fake.join("Cy", watch=True)
    assert isinstance(bo.received[0], Snapshot)
    assert [member.name for member in ada.last(Room).seats] == ["Ada", "Bo"]
    assert ada.last(Watchers).count == 1


async def test_a_requests_effect_arrives_before_its_answer(fake):
    [ada] = await fake.lobby("Ada")
    ada.ask(Ready(on=False), wait=0)
    ada.ask(Ready(ref=7))
    before = ada.received[: ada.received.index(Ok(ref=7))]
    assert [message for message in before if isinstance(message, Room)][-1].seats[0].ready


async def test_no_card_is_sent_before_the_countdown_ends(fake):
    [ada] = await fake.lobby("Ada", countdown=3)
    ada.ask(Start(), wait=0)
    bo = await fake.join("Bo")
    assert ada.all(Race) and bo.all(Race)
    assert ada.all(Deal | OwnGame) == bo.all(Deal | OwnGame) == []
    fake.wait(3000)
    assert ada.last(OwnGame).cards == WIN.deck[:28]
    assert ada.last(Deal).pyramid == bo.last(Deal).pyramid == WIN.deck[:28]


async def test_with_spectating_off_a_watcher_gets_cards_only_after_the_race(fake):
    ada, early = await fake.race("Ada", "Early", players=1, spectate="off")
    late = await fake.join("Late")
    assert early.last(Deal).pyramid is late.last(Deal).pyramid is None
    ada.resign()
    assert early.last(Deal).pyramid == WIN.deck[:28]
    assert [type(message) for message in late.all(Results | Reveal)] == [Results, Reveal]


async def test_a_draw_reaches_a_spectator_and_is_no_news_at_all_to_an_opponent(fake):
    ada, bo, cy = await fake.race("Ada", "Bo", "Cy", players=2)
    bo.received.clear()
    ada.play("draw")
    assert bo.received == []
    assert cy.last(Progress).racers[0].board.waste == ("Kd",)
    ada.play("Qd+Ac", first=2)
    assert [(line.cleared, line.board) for line in bo.last(Progress).racers] == [(2, None)]


async def test_a_guarded_spectator_is_shown_a_card_when_the_slowest_racer_turns_it(fake):
    ada, bo, cy = await fake.race("Ada", "Bo", "Cy", players=2, spectate="guarded")
    ada.play("draw")
    assert cy.last(Progress).racers[0].board.waste != ("Kd",)
    bo.play("draw")
    assert [line.board.waste for line in cy.last(Progress).racers] == [("Kd",), ("Kd",)]


async def test_team_scores_gain_their_bonuses_at_the_end_though_no_racer_s_line_changes(fake):
    options = {"players": 2, "teams": 2, "rank_by": "moves", "spectate": "open"}
    ada, bo, cy = await fake.race("Ada", "Bo", "Cy", **options)
    ada.play(*WIN.moves)
    assert cy.last(Progress).teams == (28_000, 0)
    fake.manager.rooms[CODE].hold(Hold.STORE_AWAY)
    await fake.run(fake.manager.leave(CODE, bo))
    fake.wait(300)
    fake.manager.rooms[CODE].release(Hold.STORE_AWAY)
    fake.wait(300)
    assert cy.last(Progress).teams == (cy.last(Results).standings[0].score, 0) != (28_000, 0)


async def test_a_burst_of_moves_reaches_the_others_in_few_messages(fake):
    ada, bo = await fake.race("Ada", "Bo")
    bo.received.clear()
    for seq, move in enumerate(WIN.moves[:-1], 1):
        ada.play(move, first=seq, wait=5)
    fake.wait(300)
    assert len(bo.all(Progress)) <= 4
    assert bo.last(Progress).racers[0].cleared == WIN.after(len(WIN.moves) - 1).cleared


async def test_a_win_starts_the_finish_window_for_everyone(fake):
    ada, bo = await fake.race("Ada", "Bo", finish_window=5)
    ada.play(*WIN.moves)
    assert bo.last(Clock).closing
    fake.wait(5000)
    assert bo.last(Results).ending == "finish_window"
    assert bo.last(OwnGame).status == "timeout"


async def test_a_racer_sees_and_hears_what_spectators_do_only_once_finished(fake):
    ada, _, cy = await fake.race("Ada", "Bo", "Cy", players=2)
    ada.ask(Say("hello"))
    cy.ask(Say("a king is next"))
    ada = await fake.join("Ada")
    assert (heard(ada), heard(cy)) == (["hello"], ["hello", "a king is next"])
    ada.resign()
    assert heard(ada) == heard(cy)
    assert any(line.seat == 2 and line.board for p in ada.all(Progress) for line in p.racers)


async def test_spectators_chat_does_not_reach_a_racer(fake):
    ada, bo = await fake.race("Ada", "Bo", players=1)
    bo.ask(Say("a king is next"))
    assert heard(ada) == []


async def test_a_newcomer_gets_the_last_fifty_lines_of_chat(fake):
    [ada] = await fake.lobby("Ada")
    for number in range(60):
        ada.ask(Say(str(number)))
    assert heard(await fake.join("Bo")) == [str(number) for number in range(10, 60)]


async def test_a_refusal_names_its_cause(fake):
    fake.boot(max_bots=0)
    [ada] = await fake.lobby("Ada")
    for request in (AddBot(), Say(" "), Moderate(chat=False), Say("hello"), Start()):
        ada.ask(request)
    assert [error.code for error in ada.all(Error)] == [
        Code.TOO_MANY_BOTS,
        Code.BAD_CHAT,
        Code.CHAT_OFF,
    ]
    ada = await fake.join("Ada", legal=True)
    ada.play("nonsense")
    assert ada.last(Refused).code == Code.BAD_MOVE
    assert "Qd+Ac" in ada.last(Refused).legal


async def test_someone_kicked_is_told_so_and_hears_no_more(fake):
    ada, bo, cy = await fake.lobby("Ada", "Bo", "Cy", players=2)
    ada.ask(Kick("Bo"))
    ada.ask(Say("hello"))
    assert bo.received[-1] == Removed(code=CODE, reason="kicked")
    assert cy.last(You).seat == 2


async def test_the_host_is_sent_the_solvers_verdict_on_each_chosen_deal(fake):
    [ada] = await fake.lobby("Ada", seed="giza")
    fake.wait(1000)
    ada.ask(Configure(Changes(seed="luxor")), wait=1300)
    assert [you.verdict for you in ada.all(You)] == ["pending", "winnable"] * 2


async def test_the_last_progress_arrives_before_the_results(fake):
    ada, bo = await fake.race("Ada", "Bo", players=1)
    ada.play(*WIN.moves)
    progress, results = bo.all(Progress | Results)[-2:]
    assert isinstance(results, Results)
    assert progress.racers[0].status == "won"


async def test_who_stands_up_is_among_the_watchers_before_the_answer(fake):
    [ada] = await fake.lobby("Ada")
    ada.ask(Ready(), wait=0)
    ada.ask(Stand(ref=7))
    messages = ada.all(Watchers | Ok)
    assert messages[messages.index(Ok(ref=7)) - 1].count == 1


async def test_the_verdict_goes_with_the_hosts_role(fake):
    ada, bo = await fake.lobby("Ada", "Bo", seed="giza")
    fake.wait(1000)
    await fake.run(fake.manager.leave(CODE, ada))
    fake.wait(300)
    assert [you.verdict for you in bo.all(You)] == [None, "winnable"]
    await fake.join("Ada")
    assert bo.last(You).verdict is None
