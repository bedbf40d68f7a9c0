"""What must hold once the faults stop and everything under way has arrived."""

from msgspec.structs import replace

from pyramid_race_server.rooms import events, views
from pyramid_race_server.rooms.lists import Lists
from pyramid_race_server.store.entries import Sealed
from tests.simulation.ledger import nameless
from tests.simulation.node import BASE_URL
from tests.simulation.timeline import Violation

QUIET_MS = 320  # longer than a tick that runs late
PATIENCE_MS = 200_000


def come_to_rest(world):
    give_up_at = world.timeline.now + PATIENCE_MS
    while unrest := _unrest(world):
        if world.timeline.now > give_up_at:
            raise Violation("all settles", f"{unrest}, {PATIENCE_MS} ms after the last fault")
        world.timeline.run(QUIET_MS)


def check_rest(world):
    rooms = world.node.manager.rooms
    for code, live in rooms.items():
        _compare_states(world.ledger.rooms.get(code), live.room.state)
        present = {
            tab.player
            for tab in world.tabs
            if (view := tab.conversation.view) and view.room.code == code
        }
        members = live.room.state.members.values()
        connected = {
            m.player for m in members if not m.automatic and live.room.is_connected(m.player)
        }
        _expect("views converge", f"who is connected to {code}", present, connected)
    for tab in world.tabs:
        if view := tab.conversation.view:
            if view.room.code not in rooms:
                raise Violation("views converge", f"{tab.name} is in a room that is gone")
            _compare_views(world, tab, rooms[view.room.code].room)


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


def _unrest(world):
    node = world.node
    if node is None or not node.listening:
        return "the server is down"
    if world.timeline.now < world.timeline.busy_at + QUIET_MS:
        return "frames or commits go on"
    if node.store.pending or not node.manager.commits.idle:
        return "the store is at work"
    for connection in world.connections:
        if connection.node is node and connection.session.open:
            if connection.cut:
                return f"the server has not noticed that {connection.tab.name} is gone"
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


def _compare_views(world, tab, room):
    view, own, race = tab.conversation.view, tab.conversation.own, room.state.race
    now, lists = world.node.clock.now_ms(), Lists(room, BASE_URL)

    def expect(what, seen, true):
        _expect("views converge", f"{tab.name}'s {what}", seen, true)

    expect("room", _timeless(view.room), _timeless(lists.room(now)))
    expect("watchers", view.watchers, views.watchers(room))
    expect("you", view.you, views.you(room, tab.player))
    expect("race", view.race, race and lists.race())
    if race is None:
        return
    racer = race.seats.get(tab.player)
    if race.ending:
        expect("results", view.results, lists.results)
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
        sight = "opponent" if room.state.is_racing(tab.player) else views.spectators_sight(race)
        expect("pyramid", view.pyramid, views.deal(race, for_racer=racer is not None).pyramid)
        expect(
            "progress", view.progress, {s: views.progress(room, race, s, sight) for s in race.runs}
        )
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
