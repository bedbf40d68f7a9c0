"""Good input for each target, to be damaged. It comes from simulated races."""

from functools import cache

from pyramid_race.protocol.codec import JSON, MSGPACK
from tests.needs import ROOT
from tests.simulation.world import World


@cache
def samples():
    requests, messages, records = {}, {}, []

    def note(_who, does, what):
        if does.startswith("gets from"):
            requests[type(what)] = what
        elif does == "hears":
            messages[type(what)] = what

    for seed in range(12):
        world = World(seed)
        world.trace = note
        records += [race.record for race in world.run().ledger.races.values() if race.record][:2]
    decks = [" ".join(record.deck) for record in records[:3]]
    moves = ["\n".join(timed.move for timed in record.racers[0].moves) for record in records]
    files = {path.stem: path.read_text() for path in sorted(ROOT.glob("tests/data/decks/*"))}
    moves.append(files.pop("moves-in-words"))
    return {
        "json-request": [JSON.encode(request) for request in requests.values()],
        "msgpack-request": [MSGPACK.encode(request) for request in requests.values()],
        "json-message": [JSON.encode(message) for message in messages.values()],
        "msgpack-message": [MSGPACK.encode(message) for message in messages.values()],
        "deck": _saved(
            decks[0], f"My deal # a comment\r\n{decks[1].replace('h', '♥')}", *files.values()
        ),
        "decks": _saved("\n".join(decks), f"Two deals\n{decks[0]}\n{decks[1]}"),
        "moves": _saved(*filter(None, moves), "Draw, 10♠ + 3h; undo # a comment"),
        "record": [JSON.encode(record) for record in records],
    }


def _saved(*texts):
    return [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16")]
