"""Reading a race's record and recomputing it. docs/records.md says what that proves."""

from collections.abc import Iterator

import msgspec

from pyramid_race.deals import commitment, shuffle
from pyramid_race.game import Game, Status
from pyramid_race.protocol.options import MAX_PLAYERS, RANGES
from pyramid_race.record import RECORD_VERSION, Record, RecordedRacer
from pyramid_race.refusals import IllegalMove
from pyramid_race.scoring import MAX_CREDIT_MS, Entry, Run, Standing, rank, to_ms
from pyramid_race.text import BadText, check_deck, decode_text, quote

# A thousand racers of a thousand moves each still fit after an editor has indented them.
MAX_RECORD_BYTES = 160 << 20


class _Versioned(msgspec.Struct):
    version: int


class _Problem(Exception):
    """Something after which the rest of a racer's game cannot be checked."""


def read_record(data: bytes) -> Record:
    """The record in a file, also one that an editor saved again. Raises BadText."""
    if len(data) > MAX_RECORD_BYTES:
        raise BadText(f"a record has at most {MAX_RECORD_BYTES >> 20} MiB")
    text = decode_text(data).strip("\ufeff\x1a \t\r\n")
    if not text.startswith("{"):
        found = f"starts with {quote(text)}" if text else "is empty"
        raise BadText(f"not a race record, which is a JSON object: it {found}")
    try:
        version = msgspec.json.decode(text, type=_Versioned).version
        if version > RECORD_VERSION:
            raise BadText(
                f"this record has version {version}, and this pyramid-race reads up to version "
                f"{RECORD_VERSION}; upgrade to read it"
            )
        if version < 1:
            raise BadText(f"there is no record version {version}")
        return msgspec.json.decode(text, type=Record)
    except RecursionError:
        raise BadText("not a race record: it is nested too deeply") from None
    except msgspec.DecodeError as error:
        raise BadText(f"not a race record: {_shortened(str(error))}") from None


def verify(record: Record) -> list[str]:
    """What is wrong with the record, the first cause first. Empty if all of it holds."""
    try:
        if check_deck(record.deck) != record.deck:
            return ["the deck's cards are not in their standard spelling"]
    except BadText as error:
        return [f"the deck: {error}"]
    if problems := [*_deal_problems(record), *_setting_problems(record)]:
        return problems
    entries = []
    for racer in record.racers:
        try:
            run = _play(record, racer)
            _check_status(record, racer, run.game)
        except _Problem as problem:
            problems.append(f"seat {racer.seat}, {problem}")
            continue
        entries.append(
            Entry(racer.seat, racer.name, racer.status, run.best, racer.bot, racer.ghost)
        )
    if problems:
        return problems
    due = rank(entries, record.rank_by, to_ms(record.time_limit))
    return [*_standing_problems(record.standings, due), *_ending_problems(record)]


def _deal_problems(record: Record) -> Iterator[str]:
    if commitment(record.salt, record.deck) != record.commitment:
        yield "the salt and deck do not give the commitment"
    if record.seed is not None and shuffle(record.seed) != record.deck:
        yield f"the seed {quote(record.seed)} does not give the deck"


def _setting_problems(record: Record) -> Iterator[str]:
    for name in ("time_limit", "finish_window"):
        low, high = RANGES[name]
        if (seconds := getattr(record, name)) is not None and not low <= seconds <= high:
            yield f"{name} is not from {low} to {high} seconds"
            return
    if not 0 <= record.duration_ms <= to_ms(record.time_limit):
        yield f"the race lasts {record.duration_ms} ms, outside its time limit"
    if record.rated and (record.undo or record.chosen_deal or record.daily):
        yield "a race with undo, a chosen deal or the daily deal cannot be rated"
    if record.rated and (record.retry or record.hints):
        yield "a race with retry or hints cannot be rated"
    seats = [racer.seat for racer in record.racers]
    if not 1 <= len(seats) <= MAX_PLAYERS:
        yield f"a race has 1 to {MAX_PLAYERS} racers, not {len(seats)}"
    elif len(set(seats)) < len(seats):
        yield f"two racers have seat {max(seats, key=seats.count)}"


def _play(record: Record, racer: RecordedRacer) -> Run:
    run = Run(Game(record.deck, record.rules, record.undo, retry=record.retry))
    earlier_ms = 0
    for number, timed in enumerate(racer.moves, 1):
        allowed_ms = run.credit_for(timed.time_ms, MAX_CREDIT_MS) if record.credit else 0
        try:
            run.play(timed.move, timed.time_ms, timed.credit_ms)
        except BadText as error:
            raise _Problem(f"move {number}: {error}") from None
        except IllegalMove as illegal:
            raise _Problem(f"move {number}: {illegal.move} is illegal: {illegal}") from None
        if timed.time_ms < earlier_ms:
            before = "the move before it" if number > 1 else "the start"
            raise _Problem(f"move {number}: at {timed.time_ms} ms it is earlier than {before}")
        if timed.time_ms > record.duration_ms:
            raise _Problem(f"move {number}: at {timed.time_ms} ms it is after the race's end")
        if not 0 <= timed.credit_ms <= allowed_ms:
            raise _Problem(
                f"move {number}: it is credited {timed.credit_ms} ms, "
                f"where {f'0 to {allowed_ms}' if allowed_ms else 'none'} is allowed"
            )
        earlier_ms = timed.time_ms
    return run


def _check_status(record: Record, racer: RecordedRacer, game: Game) -> None:
    # With undo or retry, a racer at a dead end may go on until they resign or time runs out.
    way_back = record.undo or record.retry
    over = game.status is Status.WON or (game.status is Status.STUCK and not way_back)
    if over and racer.status != game.status:
        raise _Problem(f"status: it is {racer.status}, but the moves leave the game {game.status}")
    if racer.status in ("won", "stuck") and racer.status != game.status:
        raise _Problem(f"status: it is {racer.status}, but the game could go on")
    if racer.status == "racing":
        raise _Problem("status: nobody is still racing in a finished race")


def _standing_problems(given: list[Standing], due: list[Standing]) -> Iterator[str]:
    by_seat = {standing.seat: standing for standing in given}
    if len(given) != len(due) or any(standing.seat not in by_seat for standing in due):
        yield "the standings do not have one line for each racer"
        return
    # Figures come before scores, and scores before places, since each follows from the last.
    causes = ("name", "bot", "ghost", "status", "cleared", "penalty", "stock_left", "moves")
    for field in (*causes, "credit_ms", "time_ms", "score", "place"):
        for standing in due:
            shown, right = getattr(by_seat[standing.seat], field), getattr(standing, field)
            blanked = field == "name" and not (shown and right)
            if shown != right and not blanked:
                yield (
                    f"seat {standing.seat}, standings: {field} is {_shown(shown)}, "
                    f"but should be {_shown(right)}"
                )
    places = [standing.place for standing in given]
    if places != sorted(places):
        yield "the standings are not in order of place"


def _ending_problems(record: Record) -> Iterator[str]:
    ends_ms, cause = to_ms(record.time_limit), "time_limit"
    wins = [
        racer.moves[-1].time_ms
        for racer in record.racers
        if racer.status == "won" and not (racer.bot or racer.ghost)
    ]
    if wins and record.finish_window is not None:
        window_ends_ms = min(wins) + to_ms(record.finish_window)
        if window_ends_ms < ends_ms:
            ends_ms, cause = window_ends_ms, "finish_window"
    by_clock = record.ending in ("time_limit", "finish_window")
    if record.duration_ms > ends_ms or (by_clock and record.duration_ms < ends_ms):
        yield f"the race lasts {record.duration_ms} ms, but its {cause} falls at {ends_ms} ms"
    # A ghost ends as it did in its own race, whatever ends this one.
    timed_out = any(racer.status == "timeout" and not racer.ghost for racer in record.racers)
    if record.ending == "finished" and timed_out:
        yield "the ending says that everyone finished, but a racer ran out of time"


def _shown(value: object) -> str:
    return quote(value) if isinstance(value, str) else msgspec.json.encode(value).decode()


def _shortened(message: str) -> str:
    """The decoder quotes a bad value whole, and then says where it lies."""
    return message if len(message) <= 160 else f"{message[:90]}…{message[-60:]}"
