"""The one door out: turns a room into what a viewer may see, by listing what goes in."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.cards import HIDDEN, Card
from pyramid_race.deals import commitment
from pyramid_race.game import Game
from pyramid_race.layout import DECK_SIZE, PYRAMID_MASK, PYRAMID_SIZE
from pyramid_race.pace import is_too_fast
from pyramid_race.protocol import answers, updates
from pyramid_race.protocol.answers import tag_of
from pyramid_race.protocol.invites import invite_url, record_url, report_url
from pyramid_race.protocol.options import Options
from pyramid_race.scoring import CARD_SCORE, score
from pyramid_race_server.rooms import outcome, schedule
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.series import team_means, team_totals
from pyramid_race_server.rooms.state import Member, Race, Racer, Series

LISTED_WATCHERS = 20
LONGEST_LINE = 100

Sight: TypeAlias = Literal["opponent"] | int
"""What a viewer sees of others' games: no cards, or the cards before this place in the deck."""


class RoomCard(Struct, frozen=True, kw_only=True):
    """What the rest of the server may ask of a room. It is sent to no client as it is."""

    kind: updates.RoomKind
    phase: updates.Phase
    title: str | None
    host: str | None
    host_name: str
    seated: int
    locked: bool
    options: Options
    report: str | None  # of the last race, once that is over


def spectators_sight(race: Race) -> Sight:
    if race.ending or race.options.spectate == "open":
        return DECK_SIZE
    if race.options.spectate == "off":
        return "opponent"
    return min(
        (race.runs[racer.seat].game.seen for racer in race.racing.values()), default=DECK_SIZE
    )


def room(
    room: Room, base_url: str, now: int, seats: Iterable[Member], series: updates.Series | None
) -> updates.Room:
    state, next_round_at = room.state, schedule.next_round_at(room)
    return updates.Room(
        code=state.code,
        invite=invite_url(base_url, state.code),
        kind=state.kind,
        phase=state.phase,
        options=state.options,
        chosen_deal=state.live_race.chosen_deal if state.live_race else state.dealing.chosen,
        host=state.host,
        seats=[member(room, each) for each in seats],
        locked=state.admitted is not None,
        chat=state.chat,
        series=series,
        next_round_ms=None if next_round_at is None else max(0, next_round_at - now),
        title=state.title,
        paused=state.paused,
        showing_results=state.showing_results,
        club=room.club.id if room.club else None,
    )


def series(room: Room, table: Series) -> updates.Series:
    totals = outcome.totals(room, table)
    race, still_in = room.state.race, None
    if race and race.advancing is not None:
        still_in = len(table.scores) - len(table.out_after) if table.played else len(race.racers)
    return updates.Series(
        played=table.played,
        rounds=table.rounds,
        totals=totals,
        winner=totals[0].player if table.over and totals else None,
        teams=tuple(team_totals(table)),
        still_in=still_in,
    )


def headcount(room: Room) -> updates.Headcount:
    state = room.state
    return updates.Headcount(
        seated=len(state.seats),
        ready=sum(state.members[player].ready for player in state.seats.values()),
        teams=tuple(state.team_sizes.get(team + 1, 0) for team in range(state.options.teams)),
    )


def watchers(room: Room, screens: int = 0) -> updates.Watchers:
    state = room.state
    host = state.members.get(state.host or "")
    listed = [host] if host and host.seat is None else []
    others = (state.members[player] for player in room.watching if player != state.host)
    listed += islice(others, LISTED_WATCHERS - len(listed))
    return updates.Watchers(
        count=len(room.watching),
        members=[member(room, each) for each in listed],
        waiting=len(state.waiting),
        screens=screens,
    )


def line_for_seats(room: Room) -> list[str]:
    """Those who are told their place in it."""
    return list(islice(room.state.waiting, LONGEST_LINE))


def you(room: Room, player: str) -> updates.You:
    state, dealing, verdict = room.state, room.state.dealing, None
    if player not in state.members:  # a screen
        return updates.You(seat=None, waiting=False, verdict=None)
    if player == state.host and state.phase == "lobby" and dealing.chosen:
        verdict = room.verdict[2] if room.verdict and not room.wanted_verdict() else "pending"
    line = line_for_seats(room) if player in state.waiting else []
    return updates.You(
        seat=state.members[player].seat,
        waiting=player in state.waiting,
        verdict=verdict,
        place_in_line=line.index(player) + 1 if player in line else None,
        alias=state.aliases.get(player),
    )


def race(room: Room, race: Race, racers: list[updates.Racer]) -> updates.Race:
    return updates.Race(
        id=race.id,
        round=race.round,
        options=race.options,
        commitment=commitment(race.salt, race.deal.deck),
        chosen_deal=race.chosen_deal,
        rated=race.rated,
        daily=room.state.day,
        racers=racers,
        deals=race.deal_kind,
        unrated=race.unrated,
        advancing=race.advancing,
    )


def racer(room: Room, racer: Racer) -> updates.Racer:
    return updates.Racer(
        seat=racer.seat,
        player=racer.player,
        name=room.name_of(racer.player),
        tag=tag_of(racer.player),
        bot=racer.bot,
        ghost=racer.ghost is not None,
        team=racer.team,
        out=racer.out,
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


def progress(
    room: Room,
    race: Race,
    seat: int,
    sight: Sight,
    places: tuple[int | None, int | None] = (None, None),
) -> updates.RacerProgress:
    racer, game = race.racers[seat], race.runs[seat].game
    points, time_ms = visible_score(race, seat, sight)
    return updates.RacerProgress(
        seat,
        racer.status,
        room.is_connected(racer.player),
        game.cleared,
        game.gone & PYRAMID_MASK,
        points,
        None if sight == "opponent" else _board(game, sight),
        time_ms,
        *places,
    )


def visible_score(race: Race, seat: int, sight: Sight) -> tuple[int, int | None]:
    """With its time. A bonus for moves or stock would give away how far into the stock they are."""
    run, rank_by = race.runs[seat], race.options.rank_by
    if run.best.cleared and (rank_by == "time" or (sight != "opponent" and run.game.seen <= sight)):
        return score(run.best, rank_by, race.limit_ms), run.best.time_ms
    return CARD_SCORE * run.best.cleared, None


def everyones_sight(race: Race) -> Sight:
    """What places and team scores go by, since racers see them too."""
    return DECK_SIZE if race.ending else "opponent"


def team_scores(race: Race) -> tuple[int, ...]:
    if not race.options.teams:
        return ()
    sight = everyones_sight(race)
    scores = ((seat, visible_score(race, seat, sight)[0]) for seat in race.racers)
    return tuple(mean or 0 for mean in team_means(race, scores))


def results(
    room: Room, race: Race, base_url: str, series: updates.Series | None = None
) -> updates.Results:
    assert race.ending
    is_open, counts = room.mode.reveals_deal, race.rated or room.state.day is not None
    return updates.Results(
        race=race.id,
        ending=race.ending,
        duration_ms=race.time_ms,
        standings=outcome.standings(room, race),
        timelines=outcome.timelines(race),
        record=record_url(base_url, race.id) if is_open else None,
        too_fast=tuple(seat for seat, r in race.racers.items() if counts and is_too_fast(r.log)),
        report=report_url(base_url, outcome.report_id(room, race)) if is_open else None,
        series=series,
    )


def reveal(room: Room, race: Race) -> updates.Reveal | None:
    if race.ending is None or not room.mode.reveals_deal:
        return None
    seed = outcome.shown_seed(room, race)
    return updates.Reveal(race=race.id, salt=race.salt, deck=race.deal.deck, seed=seed)


def card(room: Room) -> RoomCard:
    state, race = room.state, room.state.race
    return RoomCard(
        kind=state.kind,
        phase=state.phase,
        title=state.title,
        host=state.host,
        host_name=room.name_of(state.host or ""),
        seated=len(state.seats),
        locked=state.admitted is not None,
        options=state.options,
        report=outcome.report_id(room, race) if race and race.ending else None,
    )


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
        names=[room.name_of(player) for player in islice(state.seats.values(), 4)],
        seated=len(state.seats),
        watchers=len(room.watching),
    )


def inspected(room: Room) -> answers.InspectedRoom:
    state = room.state
    by_role = sorted(state.members.values(), key=lambda member: member.seat is None)
    return answers.InspectedRoom(
        code=state.code,
        kind=state.kind,
        phase=state.phase,
        public=state.options.public,
        members=[member(room, each) for each in by_role[:200]],
    )


def member(room: Room, member: Member) -> updates.Member:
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
        team=member.team,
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
