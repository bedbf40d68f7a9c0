"""Holds the docs against the code."""

import asyncio
import doctest
import json
import re
import sys
from dataclasses import fields

import msgspec
import pytest

import pyramid_race
from pyramid_race import Refusal
from pyramid_race.protocol.answers import Ok
from pyramid_race.protocol.codec import JSON, MESSAGES, REQUESTS, answers_to
from pyramid_race.protocol.errors import Close, Code
from pyramid_race.protocol.invites import socket_url
from pyramid_race.protocol.options import OPTIONS
from pyramid_race_cli.main import COMMANDS
from pyramid_race_server.settings import Settings
from tests.needs import ROOT
from tests.racing import lobby_of

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[bd]e*/README.md")])


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def table(text, start, end):
    """Each row's first name, and the names in its second cell."""
    section = text[text.index(start) : text.index(end)]
    rows = re.findall(r"^\| `(\w+)` \|([^|]*)\|", section, re.MULTILINE)
    return {name: set(re.findall(r"`(\w+\??)`", cell)) for name, cell in rows}


def declared(struct):
    always_sent = not struct.__struct_config__.omit_defaults and struct.__name__ == "Options"
    return {
        field.name + "?" * (not field.required and not always_sent)
        for field in msgspec.structs.fields(struct)
        if field.name != "ref"
    }


def test_protocol_lists_every_request_and_message_with_its_fields():
    text = page("protocol.md")
    assert table(text, "## Requests", "## Messages from") == {
        name: declared(struct) for name, struct in REQUESTS.items()
    }
    assert table(text, "## Messages from", "## Shapes") == {
        name: declared(struct) for name, struct in MESSAGES.items()
    }


@pytest.mark.parametrize("name", REQUESTS)
def test_protocol_names_the_answer_to_a_request(name):
    row = re.search(rf"^\| `{name}` \|.*", page("protocol.md"), re.MULTILINE)[0]
    said = re.search(r"(?i)answer[^:.]*: (`\w+`(?: or `\w+`)*)", row)
    answers = {kind.__struct_config__.tag for kind in answers_to(REQUESTS[name]) if kind is not Ok}
    assert set(re.findall(r"`(\w+)`", said[1]) if said else ()) == answers


@pytest.mark.parametrize("name", OPTIONS)
def test_the_rules_page_gives_an_options_values_and_default(name):
    option = OPTIONS[name]
    row = re.search(rf"^\| `{name}` \|(.*)\|(.*)\|$", page("docs/rules.md"), re.MULTILINE)
    assert row, f"docs/rules.md needs a row for `{name}`"
    values, default = (re.findall(r"\w+", cell.replace(",", "")) for cell in row.groups())
    if span := re.search(r"(\d+) to (\d+)", " ".join(values)):
        allowed = option.range or option.choices
        assert tuple(map(int, span.groups())) == (allowed[0], allowed[-1])
    elif option.kind == "choice":
        assert [value for value in option.choices if str(value) not in values] == []
    if option.kind == "switch" or option.default is None:
        assert default[0] == ("on" if option.default else "off")
    else:
        assert default[0] == str(option.default)


def test_protocol_lists_every_shape_with_its_fields():
    shapes, unseen = (
        {},
        list(msgspec.inspect.multi_type_info([*REQUESTS.values(), *MESSAGES.values()])),
    )
    while unseen:
        match kind := unseen.pop():
            case msgspec.inspect.StructType():
                if kind.tag is None:
                    shapes[kind.cls.__name__] = {name.rstrip("?") for name in declared(kind.cls)}
                unseen += [field.type for field in kind.fields]
            case msgspec.inspect.UnionType():
                unseen += kind.types
            case msgspec.inspect.CollectionType():
                unseen.append(kind.item_type)
    listed = table(page("protocol.md"), "## Shapes", "## Moves")
    assert {
        shape: {name.rstrip("?") for name in names} for shape, names in listed.items()
    } == shapes


def test_protocol_lists_every_code():
    text = page("protocol.md")
    assert set(table(text, "## Errors", "| Close code")) == {*Code, *Refusal}
    assert set(map(int, re.findall(r"^\| (4\d{3}) \|", text, re.MULTILINE))) == set(Close)


async def test_the_exchange_in_protocol_is_what_a_server_says(raw):
    def steady(value):
        """Without what differs from run to run."""
        if isinstance(value, list):
            return [steady(item) for item in value]
        if not isinstance(value, dict):
            return value
        varying = "id player tag host token code invite race commitment salt record score points"
        varying += " base_url local_only version client_version verdict report"
        return {
            name: None if name in varying.split() or name.endswith("_ms") else steady(item)
            for name, item in value.items()
        }

    lines = re.findall(r"^([<>]) (\{.*)$", page("protocol.md"), re.MULTILINE)
    assert len(lines) > 20
    client = await raw(None)
    for direction, text in lines:
        message = json.loads(text)
        if direction == ">":
            JSON.decode_request(text.encode())
            race = {"race": (await client.until("race"))["id"]} if "race" in message else {}
            await client.send(**message | race)
            continue
        received = await client.next(message["type"])
        while steady(received) != steady(message) and message["type"] in ("room", "progress"):
            received = await client.next(message["type"])  # a tick may fall differently
        assert steady(received) == steady(message)


async def run_python(*arguments):
    process = await asyncio.create_subprocess_exec(
        sys.executable, *arguments, stdout=asyncio.subprocess.PIPE
    )
    output, _ = await process.communicate()
    assert process.returncode == 0
    return output.decode()


async def test_the_example_client_races_alone_and_in_a_room(server, connect):
    example = (ROOT / "example_client.py", socket_url(server.url))
    assert re.fullmatch(r"1 Example (won|stuck) \d+\n", await run_python(*example))

    (host,) = await lobby_of(connect, 1, players=2)
    await host.ready()
    guest = asyncio.create_task(run_python(*example, host.view.room.code))
    await host.wait_for_start()
    await host.resign()
    assert re.fullmatch(r"1 Example (won|stuck) \d+\n2 Racer 1 resigned 0\n", await guest)


async def test_the_sdks_examples_run(server, connect):
    bot, quick_match = re.findall(r"```python\n(.*?)```", page("docs/sdk.md"), re.DOTALL)
    assert len([line for line in bot.splitlines() if line]) <= 20
    assert re.fullmatch(r"1 Greedy (won|stuck) \d+\n", await run_python("-c", bot, server.url))

    exec(quick_match, scope := {})
    players = [await connect(), await connect()]
    reviews = asyncio.gather(*map(scope["quick_match"], players))
    await players[0].wait_until(lambda: players[0].in_room and players[0].view.race)
    server.clock.skip(5)
    assert [review.winnable for review in await reviews] == [True, True]


def test_the_librarys_examples_run_and_its_names_are_listed():
    outcome = doctest.testfile(
        str(ROOT / "docs/library.md"), module_relative=False, encoding="utf-8"
    )
    assert (outcome.failed, outcome.attempted > 5) == (0, True)
    assert [
        name for name in pyramid_race.__all__ if f"`{name}`" not in page("docs/library.md")
    ] == []


def test_every_limit_and_command_is_listed():
    listed = dict(re.findall(r"^\| `--([\w-]+)` \| (\d+) \|", page("docs/limits.md"), re.MULTILINE))
    limits = [setting for setting in fields(Settings) if setting.metadata.get("limit")]
    assert listed == {limit.name.replace("_", "-"): str(limit.default) for limit in limits}
    assert [name for name in COMMANDS if f"`{name}" not in page("docs/commands.md")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(path)):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", page(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
