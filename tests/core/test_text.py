import hashlib

import pytest

from pyramid_race import BadText, commitment, deck_from_seed, parse_deck, parse_moves
from pyramid_race.layout import ROW_PLACES
from pyramid_race.text import parse_decks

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
