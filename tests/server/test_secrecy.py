"""What each kind of viewer is sent, searched byte by byte."""

import re

import pytest

from pyramid_race import Rules
from tests.games import recorded

CARD = re.compile(rb'(?<=["+])[A2-9TJQK][cdhs](?=["+])')


def cards_in(viewer):
    return {card.decode() for frame in viewer.frames for card in CARD.findall(frame)}


async def boards_at(viewer, code):
    await viewer.ask("join", code=code, watch=True)
    return {line["seat"]: line for line in (await viewer.until("progress"))["racers"]}


@pytest.mark.parametrize("spectate", ["open", "guarded", "off"])
@pytest.mark.parametrize("rules", [Rules(), Rules("strict", 3, "open", 1)], ids=str)
async def test_no_viewer_is_sent_a_card_seed_or_token_that_is_not_theirs(raw, rules, spectate):
    game = recorded(rules, "stuck")
    fast, slow, done, early, late = viewers = [await raw(legal=True) for _ in range(5)]
    options = {"players": 3, "countdown": 0.05, "spectate": spectate, "rank_by": "moves"}
    await fast.ask("create", options=options | game.options)
    code = (await fast.until("room"))["code"]
    await slow.ask("join", code=code)
    await done.ask("join", code=code)
    await early.ask("join", code=code, watch=True)
    await fast.ask("start")
    race = (await slow.until("game"))["race"]
    for viewer in (fast, slow, done, early):
        await viewer.until("deal")
        dealt_at = next(n for n, frame in enumerate(viewer.frames) if b'"deal"' in frame)
        assert not CARD.search(b"".join(viewer.frames[:dealt_at]))

    await done.ask("resign", race=race)
    far = next(n for n in range(99) if game.after(n).seen >= 46)
    near = next(n for n in range(99) if game.after(n).seen >= 31)
    for racer, count in ((slow, near), (fast, far)):
        for seq, move in enumerate(game.moves[:count], 1):
            assert (await racer.ask("move", race=race, seq=seq, move=move))["type"] == "moved"
    assert await slow.code_of("move", race=race, seq=near + 1, move="redeal") == "stock_not_empty"
    for viewer in (slow, done, early):
        while not any(
            line["gone"] == game.after(far).gone % 2**28
            for message in viewer.heard
            if message["type"] == "progress"
            for line in message["racers"]
        ):
            await viewer.receive()
    lines = {viewer: await boards_at(viewer, code) for viewer in viewers}

    seen_far, seen_near = game.after(far).seen, game.after(near).seen
    watching = {"open": seen_far, "guarded": seen_near, "off": 0}[spectate]
    allowed = {fast: seen_far, slow: seen_near, early: watching, late: watching}
    allowed[done] = max(watching, game.after(0).seen)
    for viewer, count in allowed.items():
        assert cards_in(viewer) <= set(game.deck[:count])
        assert len(cards_in(viewer)) >= min(count, 28)
        received = b"".join(viewer.frames)
        assert game.seed.encode() not in received
        assert b'"salt"' not in received
        assert [other for other in viewers if other.welcome["token"].encode() in received] == [
            viewer
        ]

    leader = game.after(far)
    assert lines[slow][1].keys() == {"seat", "status", "connected", "cleared", "gone", "score"}
    assert lines[slow][1]["score"] == 1000 * leader.cleared
    assert lines[done] == lines[late]
    if spectate == "open":
        assert lines[late][1]["board"]["waste"] == list(leader.waste)
    elif spectate == "guarded":
        board = lines[late][1]["board"]
        assert [board[count] for count in ("stock", "foundation", "moves", "redeals_left")] == [
            None
        ] * 4
        assert (board["waste"], lines[late][1]["score"]) == (["??"], 1000 * leader.cleared)
        assert lines[late][2]["board"]["moves"] == near
    else:
        assert lines[late] == lines[slow]

    await fast.ask("stop", race=race)
    for viewer in viewers:
        assert (await viewer.until("reveal"))["deck"] == game.deck


async def test_a_refusal_says_nothing_of_where_a_hidden_card_lies(raw):
    racer = await raw()
    await racer.ask("create", options={"players": 1, "countdown": 0, "seed": "giza"})
    await racer.ask("ready")
    race = (await racer.until("game"))["race"]
    top, middle, last = "3c", "Kh", "Qc"
    for move in (top, middle, last, f"Tc+{top}", "Jh+2s"):
        assert await racer.code_of("move", race=race, seq=1, move=move) == "in_stock"
