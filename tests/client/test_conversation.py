"""The SDK's side of the protocol, fed messages by hand."""

from msgspec.structs import replace

from pyramid_race import commitment, deck_from_seed
from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.options import Options
from pyramid_race_client import View
from pyramid_race_client.sdk.conversation import Conversation

DECK = deck_from_seed("giza")
SWAPPED = (*DECK[:50], DECK[51], DECK[50])
ROOM = updates.Room(
    code="FHJK2346",
    invite="",
    kind="lobby",
    phase="racing",
    options=Options(),
    chosen_deal=None,
    host=None,
    seats=[],
    locked=False,
    chat=True,
    series=None,
    next_round_ms=None,
)


def racers(*seats):
    return [
        updates.Racer(seat=seat, player=f"p{seat}", name="", tag="", bot=False, ghost=False)
        for seat in seats
    ]


def race(*seats, deck=DECK, count=None):
    return updates.Race(
        id="r",
        round=1,
        options=Options(),
        commitment=commitment("00", deck),
        chosen_deal=None,
        rated=False,
        daily=None,
        racers=racers(*seats),
        count=count,
    )


def line(seat, score, **fields):
    return updates.RacerProgress(seat, "racing", True, score // 1000, 0, score, **fields)


def view_of(*messages):
    view = View(lambda: 0)
    for message in messages:
        view.apply(message)
    return view


class Wire:
    def __init__(self):
        self.sent = []
        self.send = self.sent.append

    def now_ms(self):
        return 0


def conversation_of(*messages):
    conversation = Conversation(Wire(), requests.Hello())
    for message in messages:
        conversation.receive(message)
    return conversation


def reveal(deck):
    return updates.Reveal(race="r", salt="00", deck=deck, seed=None)


def test_the_first_commitment_counts():
    first, second = updates.Snapshot([ROOM, race(1)]), race(1, deck=SWAPPED)
    assert conversation_of(first, first, race(1), reveal(DECK)).view.commitment_holds([])
    for swap in (second, updates.Snapshot([ROOM, second])):
        assert conversation_of(first, swap, reveal(SWAPPED)).view.commitment_holds([]) is False


def test_cards_once_shown_cannot_be_restated():
    def game(cards):
        return updates.OwnGame(race="r", seat=1, status="racing", cards=list(cards), moves=[])

    lie = updates.Snapshot([ROOM, race(1), game((*DECK[:28], DECK[40]))])
    for truth in (game(DECK[:29]), updates.Snapshot([ROOM, race(1), game(DECK[:29])])):
        view = conversation_of(lie, truth, reveal(DECK)).view
        assert view.commitment_holds(list(DECK[:29])) is False


def test_live_standings_part_equal_scores_by_time():
    lines = [line(1, 2990, time_ms=2900), line(2, 2990, time_ms=2800), line(3, 2990, time_ms=2900)]
    view = view_of(race(1, 2, 3), updates.Progress("r", lines))
    assert [racer.seat for racer, _ in view.live_standings()] == [2, 1, 3]
    assert view.live_places() == {2: 1, 1: 2, 3: 2}


def test_a_hidden_bonus_gives_a_shared_place():
    lines = [line(1, 2000), line(2, 2995, time_ms=900), line(3, 3000)]
    assert view_of(race(1, 2, 3), updates.Progress("r", lines)).live_places() == {3: 1, 1: 2, 2: 2}


def test_a_new_excerpt_replaces_the_racers_and_their_progress():
    first = updates.Progress("r", [line(1, 2000, place=1), line(7, 0, place=640)], racing=999)
    view = view_of(race(1, 7, count=1000), first)
    view.apply(updates.Progress("r", [line(9, 3000, place=1)], shown=tuple(racers(7, 9))))
    assert view.live_places() == {9: 1, 7: 640}
    assert (view.racer_count, view.still_racing) == (1000, 999)
    view.apply(race(7, count=1000))
    assert list(view.progress) == [7]


def test_the_headcount_is_the_servers_only_beside_an_excerpt():
    view = view_of(replace(ROOM, excerpt=True), updates.Headcount(seated=300, ready=12))
    assert (view.headcount.seated, view.headcount.ready) == (300, 12)
    view.apply(ROOM)
    assert view.headcount.seated == 0


def test_a_reconnect_repeats_the_whole_place_in_the_queue_unless_it_was_left():
    conversation = conversation_of()
    sent = conversation._wire.sent
    player = answers.Player("id", "Ada", "tag")
    limits = answers.Limits(**dict.fromkeys(answers.Limits.__struct_fields__, 1))

    def reconnect():
        conversation.closed()
        conversation.opened()
        greeting = {"version": "", "base_url": "", "local_only": False, "private": False}
        conversation.receive(
            answers.Welcome(ref=sent[-1].ref, player=player, muted=[], limits=limits, **greeting)
        )
        return replace(sent[-1], ref=None)

    def grant(request, *messages):
        conversation.ask(request, lambda _: None)
        for message in (*messages, answers.Ok(ref=sent[-1].ref)):
            conversation.receive(message)

    reconnect()
    grant(queue := requests.Queue(preset="hard"), answers.Queued("hard", False))
    assert reconnect() == queue
    grant(requests.Leave())
    assert conversation.queued is None
    assert isinstance(reconnect(), requests.Hello)
    grant(queue, answers.Queued("hard", False))
    conversation.receive(updates.Removed(code="", reason="replaced"))
    assert isinstance(reconnect(), requests.Hello)
