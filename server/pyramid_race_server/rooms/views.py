"""The one door out: turns a room into what a viewer may see, by listing what goes in."""

from itertools import islice
from typing import Literal, TypeAlias

from pyramid_race.cards import HIDDEN, Card
from pyramid_race.deals import commitment
from pyramid_race.game import Game
from pyramid_race.layout import DECK_SIZE, PYRAMID_MASK, PYRAMID_SIZE
from pyramid_race.protocol import answers, updates
from pyramid_race.protocol.answers import tag_of
from pyramid_race.protocol.invites import invite_url, record_url
from pyramid_race.scoring import score
from pyramid_race_server.rooms import outcome
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.schedule import BETWEEN_ROUNDS_MS
from pyramid_race_server.rooms.state import Member, Race, Racer

LISTED_WATCHERS = 20

Sight: TypeAlias = Literal["opponent"] | int
"""What a viewer sees of others' games: no cards, or the cards before this place in the deck."""


def spectators_sight(race: Race) -> Sight:
    if race.ending or race.options.spectate == "open":
        return DECK_SIZE
    if race.options.spectate == "off":
        return "opponent"
    return min(
        (race.runs[racer.seat].game.seen for racer in race.still_racing()), default=DECK_SIZE
    )


def room(room: Room, base_url: str, now: int) -> updates.Room:
    state, series = room.state, None
    if state.series:
        totals = outcome.totals(room, state.series)
        winner = totals[0].player if state.series.over and totals else None
        series = updates.Series(
            played=state.series.played, rounds=state.series.rounds, totals=totals, winner=winner
        )
    next_round_ms = max(0, room.waiting_since + BETWEEN_ROUNDS_MS - now)
    return updates.Room(
        code=state.code,
        invite=invite_url(base_url, state.code),
        kind=state.kind,
        phase=state.phase,
        options=state.options,
        chosen_deal=state.live_race.chosen_deal if state.live_race else state.dealing.chosen,
        host=state.host,
        seats=[_member(room, member) for member in state.seated()],
        locked=state.admitted is not None,
        chat=state.chat,
        series=series,
        next_round_ms=next_round_ms if state.between_rounds else None,
    )


def watchers(room: Room) -> updates.Watchers:
    state = room.state
    host = state.members.get(state.host or "")
    listed = [host] if host and host.seat is None else []
    others = (
        member
        for member in state.members.values()
        if member.seat is None and member is not host and member.player not in room.absent_since
    )
    listed += islice(others, LISTED_WATCHERS - len(listed))
    return updates.Watchers(count=_watcher_count(room), members=[_member(room, m) for m in listed])


def you(room: Room, player: str) -> updates.You:
    state, verdict = room.state, None
    if player == state.host and state.phase == "lobby" and state.dealing.chosen:
        verdict = room.verdict[2] if room.verdict and not room.wanted_verdict() else "pending"
    return updates.You(
        seat=state.members[player].seat, waiting=player in state.waiting, verdict=verdict
    )


def race(room: Room, race: Race) -> updates.Race:
    return updates.Race(
        id=race.id,
        round=race.round,
        options=race.options,
        commitment=commitment(race.salt, race.deal.deck),
        chosen_deal=race.chosen_deal,
        rated=race.rated,
        daily=room.state.day,
        racers=[
            updates.Racer(
                seat=seat,
                player=racer.player,
                name=room.name_of(racer.player),
                tag=tag_of(racer.player),
                bot=racer.bot,
                ghost=racer.ghost is not None,
            )
            for seat, racer in race.racers.items()
        ],
    )


def clock(room: Room, race: Race, now: int) -> updates.Clock:
    return updates.Clock(
        race=race.id,
        time_ms=min(room.clock.read(now), race.ends_ms),
        wait_ms=room.clock.wait_ms(now),
        ends_ms=race.ends_ms,
        closing=race.window_ends_ms is not None,
    )


def deal(race: Race, *, for_racer: bool) -> updates.Deal:
    assert race.dealt
    visible = for_racer or spectators_sight(race) != "opponent"
    return updates.Deal(
        race=race.id, pyramid=list(race.deal.deck[:PYRAMID_SIZE]) if visible else None
    )


def own_game(race: Race, racer: Racer, *, legal: bool) -> updates.OwnGame:
    assert race.dealt
    game = race.runs[racer.seat].game
    board, moves = hints(race, racer) if legal else (None, None)
    return updates.OwnGame(
        race=race.id,
        seat=racer.seat,
        status=racer.status,
        cards=list(game.deck[: game.seen]),
        moves=[timed.move for timed in racer.log],
        board=board,
        legal=moves,
    )


def moved(race: Race, racer: Racer, seq: int, ref: int | None, *, legal: bool) -> updates.Moved:
    """The answer to move number `seq`, the same however often it is asked for."""
    run = race.runs[racer.seat]
    shown = race.deal.deck[run.seen[seq - 1] : run.seen[seq]]
    status = racer.status if seq == run.game.moves else "racing"
    if legal:
        return updates.Moved(race.id, seq, status, shown, *hints(race, racer), ref)
    return updates.Moved(race.id, seq, status, shown, ref=ref)


def hints(race: Race, racer: Racer) -> tuple[updates.Board, list[str]]:
    """For a client with no rules of its own: its board and legal moves."""
    game = race.runs[racer.seat].game
    return _board(game, DECK_SIZE), game.legal_moves() if racer.status == "racing" else []


def progress(room: Room, race: Race, seat: int, sight: Sight) -> updates.RacerProgress:
    racer, run = race.racers[seat], race.runs[seat]
    game, rank_by = run.game, race.options.rank_by
    counts_visible = sight != "opponent" and game.seen <= sight
    return updates.RacerProgress(
        seat,
        racer.status,
        room.is_connected(racer.player),
        game.cleared,
        game.gone & PYRAMID_MASK,
        # A bonus for moves or stock would give away how far into the stock they are.
        score(run.best, rank_by, race.limit_ms)
        if counts_visible or rank_by == "time"
        else 1000 * run.best.cleared,
        None if sight == "opponent" else _board(game, sight),
    )


def results(room: Room, race: Race, base_url: str) -> updates.Results:
    assert race.ending
    return updates.Results(
        race=race.id,
        ending=race.ending,
        duration_ms=race.time_ms,
        standings=outcome.standings(room, race),
        timelines=outcome.timelines(race),
        record=record_url(base_url, race.id) if room.mode.reveals_deal else None,
    )


def reveal(room: Room, race: Race) -> updates.Reveal | None:
    if race.ending is None or not room.mode.reveals_deal:
        return None
    return updates.Reveal(race=race.id, salt=race.salt, deck=race.deal.deck, seed=race.deal.seed)


def listed(room: Room) -> answers.ListedRoom | None:
    """None for a room that is private, or has nobody in it."""
    state = room.state
    if not room.mode.is_listed(state) or state.admitted is not None:
        return None
    if not any(not m.automatic and room.is_connected(m.player) for m in state.members.values()):
        return None
    return answers.ListedRoom(
        code=state.code,
        kind=state.kind,
        phase=state.phase,
        options=state.options,
        names=[room.name_of(member.player) for member in state.seated()[:4]],
        seated=len(state.seats),
        watchers=_watcher_count(room),
    )


def inspected(room: Room) -> answers.InspectedRoom:
    state = room.state
    by_role = sorted(state.members.values(), key=lambda member: member.seat is None)
    return answers.InspectedRoom(
        code=state.code,
        kind=state.kind,
        phase=state.phase,
        public=state.options.public,
        members=[_member(room, member) for member in by_role[:200]],
    )


def _watcher_count(room: Room) -> int:
    members = room.state.members
    absent = sum(members[player].seat is None for player in room.absent_since)
    return len(members) - len(room.state.seats) - absent


def _member(room: Room, member: Member) -> updates.Member:
    return updates.Member(
        player=member.player,
        name=room.name_of(member.player),
        tag=tag_of(member.player),
        bot=member.bot,
        level=member.level,
        ghost=member.ghost is not None,
        seat=member.seat,
        ready=member.ready,
        connected=room.is_connected(member.player),
    )


def _board(game: Game, horizon: int) -> updates.Board:
    stock = game.stock_places

    def face(place: int) -> Card:
        return game.deck[place] if place < horizon else HIDDEN

    top = face(stock[0]) if stock and game.rules.stock == "open" else None
    if game.seen <= horizon:
        return updates.Board(
            game.waste, len(stock), top, game.foundation, game.redeals_left, game.moves
        )
    return updates.Board(tuple(map(face, game.waste_places[-1:])), None, top, None, None, None)
