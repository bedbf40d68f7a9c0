"""What is sent to one connection alone reaches it through another node too."""

from contextlib import AsyncExitStack

from tests.cluster.nodes import Cluster
from tests.games import WIN
from tests.racing import Raw
from tests.server.test_previews import tags_of

CROWD = 36  # more than a brief client is sent whole


async def arrive(stack, node, code=None, **hello):
    client = await (await Raw.open(node.url)).hello(**hello)
    stack.callback(client.drop)
    if code:
        assert await client.code_of("join", code=code) is None
    return client


async def open_event(stack, node):
    host = await arrive(stack, node, name="Ayşe")
    options = {"title": "Friday Cup", "players": 50, "countdown": 0, **WIN.options}
    assert await host.code_of("create", options=options, watch=True) is None
    return host, (await host.until("room"))["code"]


async def test_a_screen_and_an_excerpt_work_on_another_node(server):
    owner, other, _ = server.nodes
    async with AsyncExitStack() as stack:
        host, code = await open_event(stack, owner)
        tags = await tags_of(f"{other.url}/r/{code}")
        assert (tags["invite-title"], tags["invite-host"]) == ("Friday Cup", "Ayşe")

        names = [f"Racer {number}" for number in range(CROWD)]
        racers = [await arrive(stack, other, code, name=name, brief=True) for name in names]
        assert await host.code_of("moderate", locked=True) is None
        screen = await arrive(stack, other, code, token=host.welcome["token"], screen=True)
        assert await screen.code_of("start") is not None
        assert await host.code_of("start") is None  # the screen has not replaced its host
        assert len((await screen.until("race"))["racers"]) == CROWD
        for racer in (racers[15], racers[-1]):
            race = await racer.until("race")
            shown = [each["player"] for each in race["racers"]]
            assert race["count"] == CROWD > len(shown) and racer.player in shown
        table = await screen.ask("get_table", name="Racer 35")
        assert [row["name"] for row in table["rows"]] == ["Racer 35"]


async def test_an_invite_page_breaks_no_link_to_a_released_node(
    redis_server, postgres_url, home, released
):
    async with Cluster(redis_server, postgres_url, home) as cluster, AsyncExitStack() as stack:
        old, new = await cluster.add_process(released.command), await cluster.add()
        host = await arrive(stack, old)
        await host.ask("create")
        code = (await host.until("room"))["code"]
        guest = await arrive(stack, new, code, brief=True, restart=True)
        assert (await tags_of(f"{new.url}/r/{code}"))["og:title"] == "Pyramid Race"
        assert await guest.code_of("say", text="Still here") is None
        assert "unreadable frame" not in old.log.read_text()
        assert await guest.code_of("get_table") == "unavailable"
        await guest.next("snapshot")
        assert await guest.code_of("say", text="Back again") is None


async def test_an_event_that_a_released_node_cannot_read_is_kept_for_a_new_one(
    redis_server, postgres_url, home, released
):
    async with Cluster(redis_server, postgres_url, home) as cluster, AsyncExitStack() as stack:
        old, new = await cluster.add_process(released.command), await cluster.add()
        host, code = await open_event(stack, new)
        assert await host.code_of("configure", options={"title": "Final", "teams": 2}) is None
        await cluster.stop(new)
        assert await (await arrive(stack, old)).code_of("join", code=code) == "no_such_room"
        assert await old.terminate() == 0
        guest = await arrive(stack, await cluster.add(), code)
        room = await guest.until("room")
        assert (room["title"], room["options"]["teams"]) == ("Final", 2)
