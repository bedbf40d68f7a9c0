import sys

import pytest

from pyramid_race import Game, Rules, deck_from_seed
from tests.cli.running import run
from tests.games import WIN
from tests.needs import ROOT

DECKS = ROOT / "tests/data/decks"


async def test_deal_shows_a_seeds_deck():
    assert (await run("deal", "--seed", " giza", "--json")).lines == [
        {"seed": "giza", "deck": list(deck_from_seed("giza"))}
    ]
    assert "          4♦  8♠\n" in (await run("deal", "--seed", "giza")).out


async def test_a_winnable_deal_comes_with_its_win():
    (deal,) = (await run("deal", "--winnable", "--goal", "strict", "--json")).lines
    assert Game.from_deck(deal["deck"], Rules("strict")).play_all(deal["moves"]).status == "won"


async def test_deal_imports_neither_server_nor_client():
    command = (sys.executable, "-X", "importtime", "-m", "pyramid_race_cli")
    imported = (await run("deal", command=command)).err
    assert "pyramid_race.game" in imported
    for heavy in ("asyncio", "textual", "sqlalchemy", "websockets", "rich"):
        assert f" {heavy}\n" not in imported


async def test_check_plays_a_saved_deck_and_moves(tmp_path):
    deck = tmp_path / "deck.txt"
    deck.write_text("My deck\r\n" + ", ".join(WIN.deck), encoding="utf-16")
    outcome = await run(
        "check", "--deck", deck, "--moves", "-", "--json", stdin=" ".join(WIN.moves).encode()
    )
    assert outcome.lines == [WIN.end | {"legal": []}]


async def test_what_deal_and_solve_print_is_read_back(tmp_path):
    deck = tmp_path / "deck.txt"
    solved = (await run("solve", "--seed", WIN.seed, "--json")).out.encode()
    for flags in (["--winnable"], ["--json"]):
        deck.write_text((await run("deal", "--seed", WIN.seed, *flags)).out, encoding="utf-8")
        (end,) = (await run("check", "--deck", deck, "--moves", "-", "--json", stdin=solved)).lines
        assert end["status"] == "won"


async def test_check_takes_a_stock_from_its_bottom_and_a_restart():
    deck = ("--deck", DECKS / "stock-top-last.txt", "--stock-top", "last")
    moves = b"draw restart\n" + (DECKS / "moves-in-words.txt").read_bytes()
    (end,) = (await run("check", *deck, "--retry", "--moves", "-", "--json", stdin=moves)).lines
    assert end["status"] == "won"


async def test_suits_that_the_file_did_not_have_are_pointed_out():
    check = ("check", "--deck", DECKS / "ranks-only.txt", "--moves", "-")
    assert "ranks only" in (await run(*check)).out
    for_scripts = await run(*check, "--json")
    assert len(for_scripts.lines) == 1 and "ranks only" in for_scripts.err


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "words"),
    [
        ("check --seed giza --moves -", b"Ks draw Kc", 1, "move 3, Kc, is illegal: Kc is covered"),
        ("check --seed giza --moves -", b"draw undo", 1, "--undo allows it"),
        ("check --seed giza --moves -", b"draw jump", 2, "move 2 (line 1): 'jump' is not a move"),
        ("check --seed giza --moves -", b"draw " * 300_000, 2, "larger than 1 MiB"),
        ("check --seed giza --moves /no/such/file", b"", 2, "cannot read /no/such/file"),
        ("check --deck - --moves -", b"", 2, "cannot both"),
        ("check --moves -", b"", 2, "--seed --deck is required"),
        ("deal --turn 2", b"", 2, "--turn"),
        ("deal --seed giza --winnable --goal strict --turn 3 --redeals 0", b"", 1, "cannot be won"),
        ("bot", b"", 2, "give an invite"),
        ("bot FHJK2346", b"", 2, "needs a server"),
        ("bot --server 127.0.0.1:1 --players 0", b"", 2, "players must be from 1 to 1000"),
        ("check --seed giza --moves -", b"draw restart", 1, "--retry allows it"),
        ("check --seed giza --stock-top last --moves -", b"", 2, "not for a seed"),
        ("bot --server 127.0.0.1:1 --pace nan", b"", 2, "not a number of seconds"),
        ("serve --port 70000", b"", 2, "--port: '70000' is not a number from 0 to 65535"),
        ("serve --public-url ftp://x", b"", 2, "--public-url"),
        ("serve --trusted-proxy nginx", b"", 2, "--trusted-proxy"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_failure_is_one_plain_line(arguments, stdin, status, words):
    assert (await run(*arguments.split(), stdin=stdin)).fails(status, words)
