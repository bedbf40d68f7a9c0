"""What a pasted link shows in a chat app."""

import struct
from html.parser import HTMLParser

from pyramid_race_client import Client
from tests.games import WIN
from tests.racing import play, race_of
from tests.serving import fetch, running_server

TITLE = '"><script>{{root}} & Işık'


async def tags_of(url, **headers):
    """The meta tags' contents by name, as a browser reads them."""
    found = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, pairs):
            given = dict(pairs)
            assert tag != "script" or "src" in given
            if "content" in given:
                found[given.get("property") or given["name"]] = given["content"]

    Reader().feed((await fetch(url, **headers)).body.decode())
    return found


async def test_an_invite_names_its_event_and_host_as_text(server, connect):
    host = await connect("<b>{0}Ayşe")
    invite = await host.create(title=TITLE, watch=True)
    tags = await tags_of(invite)
    assert tags["og:title"] == tags["invite-title"] == TITLE
    assert tags["invite-host"] == "<b>{0}Ayşe"
    assert tags["og:description"].startswith("<b>{0}Ayşe invites you")
    assert "seni" in (await tags_of(invite, Accept_Language="tr"))["og:description"]
    untitled = await tags_of(await host.create())
    assert untitled["og:title"] == "You are invited to a race" and "invite-title" not in untitled

    assert tags["og:image"].startswith(f"{server.url}/")
    picture = (await fetch(tags["og:image"])).body
    size = (int(tags["og:image:width"]), int(tags["og:image:height"]))
    assert picture.startswith(b"\x89PNG") and struct.unpack("!II", picture[16:24]) == size


async def test_past_the_limit_on_guesses_a_real_invite_looks_unknown_but_still_opens():
    async with running_server(guesses_per_hour=100) as server, Client(server.url) as host:
        invite = await host.create(title="Friday Cup")
        for _ in range(12):  # a real invite is no guess
            assert (await tags_of(invite))["og:title"] == "Friday Cup"
        for odd in ("%00BCDEFGH", "x", "%C4%B0" * 8):
            assert (await tags_of(f"{server.url}/r/{odd}"))["og:title"] == "Pyramid Race"
        for _ in range(120):
            unknown = await fetch(f"{server.url}/r/FHJK2346")
        real = await fetch(invite)
        assert (real.status, real.body) == (unknown.status, unknown.body)
        async with Client(server.url) as friend:
            await friend.join(invite)


async def test_a_fault_in_a_page_is_answered(server, monkeypatch):
    monkeypatch.setattr(server.router, "describe", None)
    assert (await fetch(f"{server.url}/r/FHJK2346")).status == 500


async def test_a_replay_and_a_report_are_named_once_the_race_is_over(server, connect):
    racers = await race_of(connect, 2, title=TITLE)
    link = f"{server.url}/races/{racers[0].view.race.id}"
    for unknown in (link, f"{server.url}/reports/unknown", f"{server.url}/clubs/%00"):
        assert (await tags_of(unknown))["og:title"] == "Pyramid Race"
    await racers[0].resign()
    await play(racers[1], WIN.moves)
    results = await racers[1].wait_for_results()
    first, second = results.standings
    assert (await tags_of(link))["og:title"] == f"Replay: {first.name}, {second.name}"
    assert (await tags_of(results.report))["og:title"] == TITLE
