"""What must hold once the faults stop and everything under way has arrived."""

from functools import partial

from msgspec.structs import replace

from pyramid_race_server.rooms import events, views
from pyramid_race_server.rooms.lists import Lists
from pyramid_race_server.runtime.connection import takes_whole
from pyramid_race_server.store.entries import Sealed
from tests.simulation.ledger import nameless
from tests.simulation.node import BASE_URL
from tests.simulation.timeline import Violation

QUIET_MS = 320  # longer than a tick that runs late
EXCERPT_QUIET_MS = 2200  # an excerpt can just miss one of its slower ticks
PATIENCE_MS = 200_000


def come_to_rest(world):
    give_up_at = world.timeline.now + PATIENCE_MS
    while unrest := _unrest(world):
        if world.timeline.now > give_up_at:
            stalled = world.node and world.node.manager.commits.stalled
            blocked = world.breakage.kept_waiting or (stalled and world.breakage.rooms)
            rule = "faults stay in their room" if blocked else "all settles"
            raise Violation(rule, f"{unrest}, {PATIENCE_MS} ms after the last fault")
        world.timeline.run(QUIET_MS)


def check_rest(world):
    rooms = world.node.manager.rooms
    clubs = world.disk.reader.clubs.of_rooms(list(rooms)) if world.audit.clubs else {}
    for code, live in rooms.items():
        state = live.room.state
        _expect("faults stay in their room", f"the life of {code}", live.life, "running")
        _compare_states(world.ledger.rooms.get(code), state)
        _expect("only club hosts host", f"the club of {code}", live.room.club, clubs.get(code))
        if code in clubs and state.host not in (None, *clubs[code].hosts):
            raise Violation("only club hosts host", f"{state.host} is host of {code}")
        tabs = [t for t in world.tabs if (view := t.conversation.view) and view.room.code == code]
        present = {tab.player for tab in tabs if not tab.screen}
        members = state.members.values()
        connected = {
            m.player for m in members if not m.automatic and live.room.is_connected(m.player)
        }
        _expect("views converge", f"who is connected to {code}", present, connected)
        for tab in tabs:
            _compare_views(world, tab, live.room, sum(each.screen for each in tabs))
    for tab in world.tabs:
        if (view := tab.conversation.view) and view.room.code not in rooms:
            raise Violation("views converge", f"{tab.name} is in a room that is gone")


def check_store(world):
    """Reads everything back as a new process would. The running one is stale after that."""
    store, rooms = world.disk.open(), world.node.manager.rooms
    claimed = {room.code: room for room in store.journal.claim(list(rooms), world.wall())}
    for code, live in rooms.items():
        _compare_states(events.rebuild(claimed[code].events), live.room.state)
    for race in world.ledger.races.values():
        if race.record:
            try:
                record = store.races.record(race.id, world.wall())
            except Sealed:
                continue
            _expect("results stand", "the record", _nameless(record), _nameless(race.record))
    world.audit.check_store(store)
    if world.timeline.violation:
        raise world.timeline.violation


def _unrest(world):
    node = world.node
    if node is None or not node.listening:
        return "the server is down"
    if waiting := world.breakage.kept_waiting:
        return f"the events of {sorted(waiting)} wait behind a room that cannot be stored"
    if world.timeline.now < world.timeline.busy_at + (
        EXCERPT_QUIET_MS if world.excerpts else QUIET_MS
    ):
        return "frames or commits go on"
    if node.store.pending or not node.manager.commits.idle:
        return "the store is at work"
    for connection in world.connections:
        if connection.node is node and connection.session.open:
            if connection.cut:
                return f"the server has not noticed that {connection.tab.name} is gone"
            if connection.session._task:
                return f"the session of {connection.tab.name} is at work"
            if connection.unanswered:
                return f"{connection.tab.name} has no answer to refs {connection.unanswered}"
    for tab in world.tabs:
        own = tab.conversation.own
        if not tab.conversation.online or tab.connection.cut:
            return f"{tab.name} is not back"
        if tab.asking or (own and own.unanswered):
            return f"{tab.name} waits for an answer"
    return None


def _compare_states(replayed, live):
    _expect("replay is exact", f"the state of {live.code}", replayed, live)
    for name in ("members", "waiting"):
        _expect("replay is exact", name, list(getattr(replayed, name)), list(getattr(live, name)))


def _compare_views(world, tab, room, screens):
    view, own, race = tab.conversation.view, tab.conversation.own, room.state.race
    now, lists = world.node.clock.now_ms(), Lists(room, BASE_URL)

    def expect(what, seen, true):
        _expect("views converge", f"{tab.name}'s {what}", seen, true)

    session = tab.connection.session
    viewer, true_room = session.identity.viewer, lists.room(now)
    if not takes_whole(session, lists.room_length):
        true_room = lists.own_room_excerpt(lists.room_excerpt(now), viewer)
        world.seen["excerpts compared"] += 1
    expect("room", _timeless(view.room), _timeless(true_room))
    expect("headcount", view.headcount, views.headcount(room))
    expect("watchers", view.watchers, views.watchers(room, screens))
    expect("you", view.you, views.you(room, viewer))
    if race is None:
        expect("race", view.race, None)
        return
    racer, whole = race.seats.get(viewer), takes_whole(session, lists.race_length)
    if whole:
        shown = list(race.racers)
        expect("race", view.race, lists.race())
    else:  # whom else it lists depends on whom the viewer follows
        shown = [each.seat for each in view.race.racers] if view.race else []
        expect("race", view.race, lists.race_excerpt(map(lists.racers.get, shown)))
        needed = {lists.ranking.order[0], *([racer.seat] if racer else [])}
        expect("missing racers", needed - set(shown), set())
    if race.ending:
        results = lists.results if whole else _excerpt(lists.results, shown, view.results)
        expect("results", view.results, results)
        expect("reveal", view.reveal, views.reveal(room, race))
        expect("proof", view.commitment_holds(own.cards if own else []), view.reveal and True)
        changes = world.node.store.races.rating_changes([race.id])[race.id] if race.rated else []
        seen = view.ratings.changes if view.ratings else []
        deleted = {seat for seat, each in race.racers.items() if not room.names.get(each.player)}
        expect("ratings", *([c for c in each if c.seat not in deleted] for each in (seen, changes)))
    else:
        clock = views.clock(room, race, now)
        expect("end", (view.clock.ends_ms, view.clock.closing), (clock.ends_ms, clock.closing))
        expect("clock stands", view.clock.wait_ms is None, clock.wait_ms is None)
        # A clock message that was held up leaves the client behind, but never ahead.
        expect("clock is not ahead", view.race_time_ms() <= clock.time_ms, True)
    if race.dealt:
        sight = "opponent" if room.state.is_racing(viewer) else views.spectators_sight(race)
        expect("pyramid", view.pyramid, views.deal(race, for_racer=racer is not None).pyramid)
        line = partial(views.progress, room, race) if whole else lists.ranking.line
        expect("progress", view.progress, {seat: line(seat, sight) for seat in shown})
        expect("team scores", view.team_scores, views.team_scores(race))
        expect("count of racers", view.still_racing, len(race.racing))
        if not race.ending and race.options.rank_by != "time":
            placed = {(each.score // 1000, each.place) for each in view.progress.values()}
            _expect("nothing hidden leaks", "the count of places", len(placed), len(dict(placed)))
    if race.dealt and racer:
        true = views.own_game(race, racer, legal=False)
        expect(
            "game",
            own and (own.status, own.cards, own.moves),
            (true.status, true.cards, true.moves),
        )
        expect("table", _table(own.game), _table(race.runs[racer.seat].game))
    else:
        expect("game", own, None)


def _excerpt(results, seats, seen):
    series = results.series
    if series and seen and seen.series:
        listed = {total.player for total in seen.series.totals}
        totals = [total for total in series.totals if total.player in listed or total.place == 1]
        series = replace(series, totals=totals, count=len(series.totals))
    return replace(
        results,
        standings=[line for line in results.standings if line.seat in seats],
        timelines=[line for line in results.timelines if line.seat in seats],
        series=series,
    )


def _table(game):
    return game.pyramid, game.waste, len(game.stock), game.redeals_left, game.moves, game.status


def _timeless(room):
    return replace(room, next_round_ms=room.next_round_ms is not None)


def _nameless(record):
    return record and replace(
        record, racers=nameless(record.racers), standings=nameless(record.standings)
    )


def _expect(rule, what, found, true):
    if found != true:
        raise Violation(rule, f"{what} {_difference(found, true)}")


def _difference(found, true):
    if type(found) is type(true):
        if isinstance(true, dict) and found.keys() == true.keys():
            key = next(key for key in true if found[key] != true[key])
            return f"[{key}] {_difference(found[key], true[key])}"
        for name in getattr(true, "__struct_fields__", ()):
            if getattr(found, name) != getattr(true, name):
                return f".{name} {_difference(getattr(found, name), getattr(true, name))}"
    return f"is {found!r}, but should be {true!r}"
