import hashlib
import json
from itertools import pairwise, zip_longest
from pathlib import Path

import pytest

from pyramid_race import BadText, Game, commitment, deck_from_seed, parse_deck, parse_moves
from pyramid_race.layout import ROW_PLACES
from pyramid_race.text import parse_decks, read_deck

GIZA = (
    "Ac 4d 8s 7d Ah 9h 2c 8h 9c 6d 5c Jc 3s 2d Kc Js 6c 8c 4c 5s 2h Jh Kd 4s 3h 4h 7h Ks "
    "3c As 7c Jd 5d 6s Ad Qd Td 9s Kh 5h Qh 8d 7s 6h Qs 9d Tc 3d Th Ts 2s Qc"
)
CARDS = tuple(GIZA.split())
LAID_OUT = "\n".join(
    [" " * (14 - 2 * len(row)) + "  ".join(CARDS[row.start : row.stop]) for row in ROW_PLACES]
    + ["", " ".join(CARDS[28:])]
)


def test_a_seed_always_gives_the_same_deck():
    assert deck_from_seed("giza") == deck_from_seed(" giza\n") == CARDS != deck_from_seed("Giza")
    assert deck_from_seed("s\u0327") == deck_from_seed("ş")


@pytest.mark.parametrize("seed", ["", "  ", "x" * 65, "\ud800"])
def test_an_unusable_seed_is_refused(seed):
    with pytest.raises(BadText, match="a seed"):
        deck_from_seed(seed)


def test_the_commitment_is_the_hash_of_salt_and_deck():
    assert commitment("00ff", CARDS) == hashlib.sha256(f"00ff:{GIZA}".encode()).hexdigest()


@pytest.mark.parametrize(
    "text",
    [
        GIZA.lower(),
        GIZA.upper(),
        GIZA.replace("T", "10"),
        GIZA.translate(str.maketrans("cdhs", "♣♦♥♠")),
        GIZA.translate(
            {ord(s): f"{symbol}\ufe0f" for s, symbol in zip("cdhs", "♣♦♥♠", strict=True)}
        ),
        *(
            GIZA.replace(" ", separator)
            for separator in ("\t", ", ", ";", "\n", "\r\n", "\r", "\xa0")
        ),
        ",".join(f'"{card}"' for card in CARDS),
        LAID_OUT,
        f"# mine\n\n{LAID_OUT}  # the stock, not Kh\n\n",
        f"My best deal\n{LAID_OUT}",
        f"Giza\n{GIZA}",
        f"As Kh led\n{GIZA}",
        f"\ufeff{GIZA}",
        *(
            LAID_OUT.encode(name)
            for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
        f"Şık deste\n{GIZA}".encode("cp1254"),
    ],
    ids=lambda text: ascii(text[:14]),
)
def test_a_deck_is_read_as_people_save_it(text):
    assert parse_deck(text) == CARDS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GIZA.replace("8s", "8x"), "card 3 (pyramid row 2, card 2): '8x' is not a card"),
        (LAID_OUT.replace("Ac", "1c"), "card 1 (pyramid row 1, card 1): '1c' is not a card"),
        (f"A title\n{GIZA}".replace("3c", "3k"), "card 29 (stock card 1): '3k' is not a card"),
        (
            GIZA.replace("Qc", "4d"),
            "4d appears twice, as card 2 (pyramid row 2, card 1) and card 52 (stock card 24); "
            "missing: Qc",
        ),
        (GIZA.replace(" Kh", ""), "the deck ends after 51 of 52 cards; missing: Kh"),
        (f"{GIZA} Ac", "Ac appears twice, as card 1 (pyramid row 1, card 1) and card 53"),
        (GIZA.replace("8s", "8\0s").encode(), "card 3 (pyramid row 2, card 2): '8\\x00s'"),
        ("# nothing", "there are no cards"),
        (GIZA.replace("Ac", "\x1b[2J"), "'\\x1b[2J' is not a card"),
    ],
)
def test_a_bad_deck_names_the_card_and_its_place(text, message):
    with pytest.raises(BadText) as caught:
        parse_deck(text)
    assert message in str(caught.value)


def test_a_file_of_decks_names_the_line_at_fault():
    assert parse_decks(f"Two decks\n{GIZA}\n\n{GIZA}") == [CARDS, CARDS]
    with pytest.raises(BadText, match="line 3: the deck ends after 51"):
        parse_decks(f"{GIZA}\n\n{GIZA[3:]}")


def test_moves_are_read_in_any_spelling():
    text = "DRAW, kh; a♥+q♠\r\n\n10d + 3C  # ten and three\nRedeal\tundo".encode("utf-16")
    assert parse_moves(text) == ["draw", "Kh", "Qs+Ah", "Td+3c", "redeal", "undo"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("My moves\ndraw", r"move 1 \(line 1\): 'My'"), ("draw\nQs+Ah+Kd", r"move 2 \(line 2\)")],
)
def test_a_moves_file_has_no_title_and_names_what_is_no_move(text, message):
    with pytest.raises(BadText, match=message):
        parse_moves(text)


FILES = {path.stem: path.read_text() for path in Path(__file__).parents[1].glob("data/decks/*")}
PLAIN = tuple(FILES["plain"].split())
*ROWS, STOCK = FILES["plain"].splitlines()
PYRAMID = " ".join(ROWS)


def lines(*texts):
    return "\n".join(texts)


def wrapped(width, cards=PLAIN):
    return lines(*(" ".join(cards[at : at + width]) for at in range(0, len(cards), width)))


LAYOUTS = {
    **{name: FILES[name] for name in ("stock-line-first", "run-together", "suit-first")},
    "base first": lines(*ROWS[::-1], STOCK),
    "stock, then base first": lines(STOCK, *ROWS[::-1]),
    "stock on two lines first": lines(STOCK[:35], STOCK[36:], *ROWS),
    "stock, then pyramid on one line": lines(STOCK, PYRAMID),
    "pyramid on one line": lines(PYRAMID, STOCK),
    "rows run together": FILES["plain"].replace(" ", "").replace("T", "10"),
    "suit first, run together": "".join(FILES["suit-first"].split()),
    "labels": lines(*(f"Row {n}: {row}" for n, row in enumerate(ROWS, 1)), f"Stock: {STOCK}"),
    "headings": lines("Stock", *STOCK.split(), "Pyramid", *PYRAMID.split()),
    "top last, by its label": lines(*ROWS, f"stock (top last): {' '.join(PLAIN[:27:-1])}"),
    "title about the stock": lines("Stock deal, 2 of 3", " ".join(PLAIN)),
    "title about moves": lines("Won in 50 moves", *ROWS, STOCK),
    "title that ends in a card": lines("Apex: 2d", *ROWS, STOCK),
    "numbered columns": lines(",".join(map(str, range(1, 53))), ",".join(PLAIN)),
    "own label": f"Monday's deal: {' '.join(PLAIN)}",
    "number as title": lines("2345", *ROWS, STOCK),
    "notes around": lines("Monday", "Deal 7", *ROWS, STOCK, "Good luck!"),
    "printed game": str(Game.from_deck(PLAIN)),
    "json": json.dumps({"seed": None, "deck": PLAIN}, indent=2),
    "json in a code block": f"```json\n{json.dumps({'deck': PLAIN})}\n```",
    "list without quotes": f"[{', '.join(PLAIN)}]",
    "coloured": FILES["plain"].replace("Kd", "\x1b[31mK♦\x1b[0m"),
    "json list": json.dumps(PLAIN),
    "rows between bars": " | ".join([STOCK, *ROWS[::-1]]),
    "base first, as its label says": lines("Pyramid, bottom row first", *ROWS[::-1], STOCK),
    "first rows joined": lines(f"{ROWS[0]} {ROWS[1]}", *ROWS[2:], STOCK),
    "top first, by its label": lines("Stock reversed?", *ROWS, f"Stock, top first: {STOCK}"),
    "ragged lines": lines(*(" ".join(PLAIN[a:b]) for a, b in pairwise((0, 9, 24, 26, 41, 52)))),
    **{f"wrapped at {width}": wrapped(width) for width in range(1, 53)},
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_deck_is_read_by_the_layout_that_it_shows(name):
    assert parse_deck(LAYOUTS[name]) == PLAIN


def test_a_stock_can_be_listed_from_its_bottom():
    assert parse_deck(FILES["stock-top-last"], stock_top="last") == PLAIN
    assert parse_decks(FILES["stock-top-last"] * 2, stock_top="last") == [PLAIN, PLAIN]
    with pytest.raises(BadText, match="line 2 says that the stock's top is first"):
        parse_deck(lines(PYRAMID, f"Stock, top first: {STOCK}"), stock_top="last")


@pytest.mark.parametrize("separator", [" ", ""])
def test_bare_ranks_are_given_suits_in_order(separator):
    written = read_deck(FILES["ranks-only"].replace(" ", separator).replace("T", "10"))
    assert written.ranks_only and not read_deck(GIZA).ranks_only
    assert [card[0] for card in written.deck] == [card[0] for card in PLAIN]
    assert [card for card in written.deck if card[0] == "K"] == ["Kc", "Kd", "Kh", "Ks"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines(*ROWS[:3], STOCK, *ROWS[3:]), "unclear: its lines have 1, 2, 3, 24, 4, 5, 6, 7"),
        (lines(*ROWS[:5], ROWS[6], ROWS[5], STOCK), "the layout is unclear"),
        (lines(STOCK, PYRAMID[:41], PYRAMID[42:]), "the layout is unclear"),
        (lines("Stock", *PLAIN), "the layout is unclear"),
        *(
            (text, "the layout is unclear")
            for text in (
                lines(wrapped(8, PLAIN[28:]), "", wrapped(7, PLAIN[:28])),
                lines("Talon", wrapped(12, PLAIN[28:]), "Tableau", wrapped(14, PLAIN[:28])),
                lines(wrapped(20, PLAIN[28:]), wrapped(20, PLAIN[:28])),
                lines(*ROWS[:1:-1], f"{ROWS[1]} {ROWS[0]}", STOCK),
                lines(f"{ROWS[0]} {STOCK}", *ROWS[1:]),
                lines(*ROWS[:6], wrapped(12, PLAIN[28:]), ROWS[6]),
                lines(*map(",".join, zip_longest(PLAIN[:28], PLAIN[28:], fillvalue=""))),
                lines("Pyramid, bottom row first", " ".join(ROWS[::-1]), STOCK),
            )
        ),
        *(
            (lines(*ROWS, label, STOCK), "line 8 seems to say that the stock is listed from its")
            for label in ("Stock (top card last):", "Stock, bottom first:", "Talon reversed")
        ),
        (FILES["two-decks"], "the cards of 2 decks"),
        (lines(GIZA.replace("8s", "8x"), GIZA), "the cards of 2 decks"),
        (lines("2d 3h", GIZA), "appears twice"),
        (FILES["run-together"].replace("7h", "7x"), r"card 3 \(pyramid row 2, card 2\): '7x'"),
        (FILES["stock-line-first"].replace("3h", "3x"), r"card 2 \(pyramid row 2, card 1\)"),
        (FILES["plain"].replace("Kd", "K"), "card 4 .*'K' is not a card"),
        (FILES["ranks-only"].replace("3 7", "K 7", 1), "is a fifth K; missing: 3$"),
        (FILES["ranks-only"].replace("3 7", "7", 1), "ends after 51 of 52 cards; missing: 3$"),
        (FILES["stock-line-first"].replace("2s", "2s wow"), "'wow' on line 1 is not a card"),
        ('{"deck": ["2d",]}', "cannot be read as JSON"),
        ('{"winnable": true}', "no list under the key 'deck'"),
    ],
    ids=lambda text: text[:20],
)
def test_a_deck_that_could_be_misread_is_refused_with_the_cause(text, message):
    with pytest.raises(BadText, match=message):
        parse_deck(text)


def test_no_deck_in_a_file_of_decks_is_taken_for_a_title():
    assert parse_decks(FILES["two-decks"]) == [PLAIN, PLAIN[28:] + PLAIN[:28]]
    assert len(parse_decks(lines(" ".join(FILES["ranks-only"].split()), GIZA))) == 2
    with pytest.raises(BadText, match=r"line 1: card 3 .*'7x'"):
        parse_decks(FILES["two-decks"].replace("7h", "7x", 1))
    with pytest.raises(BadText, match=r"line 2: .*'oops'"):
        parse_decks(lines(GIZA, "oops", GIZA))


@pytest.mark.parametrize("spelling", ["{}{}-", "{}{}/", "`{}{}` ", "{} {} ", "{}-{} "])
def test_a_first_deck_in_an_odd_spelling_is_read_and_not_taken_for_a_title(spelling):
    first = "".join(spelling.format(*card) for card in PLAIN)
    assert parse_decks(lines(first, GIZA)) == [PLAIN, CARDS]


@pytest.mark.parametrize(
    "first", [f"Seed: 1 {GIZA}", GIZA.translate(str.maketrans("cdhs", "XKRP")), "🂡 🂢 " * 26]
)
def test_a_first_deck_that_cannot_be_read_is_named_and_not_taken_for_a_title(first):
    with pytest.raises(BadText, match=r"^line 1: "):
        parse_decks(lines(first, GIZA))


def test_moves_are_read_in_words_and_from_json():
    moves = parse_moves(FILES["moves-in-words"])
    assert Game.from_deck(PLAIN).play_all(moves).status == "won"
    assert parse_moves(json.dumps({"winnable": True, "moves": moves})) == moves
    text = "1. Pair 2C with JC.\n2) remove Kh, remove D7 S6, recycle\nRestart"
    assert parse_moves(text) == ["Jc+2c", "Kh", "7d+6s", "redeal", "restart"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("draw\nRemove", r"move 2 \(line 2\): 'Remove'"),
        ("Remove Jc and", "'and' is not a move"),
        ('{"winnable": false, "moves": null}', "no list under the key 'moves'"),
        ('{"moves": ["draw"]}\n{"moves": ["Kh"]}', "the moves of 2 games"),
    ],
)
def test_moves_that_are_incomplete_or_of_several_games_are_refused(text, message):
    with pytest.raises(BadText, match=message):
        parse_moves(text)
