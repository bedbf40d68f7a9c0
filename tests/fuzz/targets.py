"""What each reader of strangers' bytes promises, whatever the bytes."""

import msgspec

from pyramid_race.cards import CARDS
from pyramid_race.protocol.codec import JSON, MSGPACK, BadRequest
from pyramid_race.protocol.errors import Code
from pyramid_race.text import BadText, parse_deck, parse_decks, parse_moves
from pyramid_race.verify import read_record, verify


def check_message(text):
    """An error goes to a terminal or a log, so it is one short line with no control codes."""
    assert text.isprintable(), text
    assert 0 < len(text) <= 300, text


def request_decoder(codec):
    def decode(data):
        try:
            request = codec.decode_request(data)
        except BadRequest as bad:
            assert bad.code in (Code.MALFORMED, Code.UNKNOWN_TYPE, Code.INVALID)
            check_message(bad.message)
        else:
            frame = codec.encode(request)
            assert codec.encode(codec.decode_request(frame)) == frame

    return decode


def message_decoder(codec):
    def decode(data):
        try:
            message = codec.decode_message(data)
        except ValueError:
            return
        if message is not None:
            assert type(codec.decode_message(codec.encode(message))) is type(message)

    return decode


def text_reader(read, check):
    def read_and_check(data):
        try:
            found = read(data)
        except BadText as error:
            check_message(str(error))
        else:
            check(found)

    return read_and_check


def check_deck(deck):
    assert sorted(deck) == sorted(CARDS)
    assert parse_deck(" ".join(deck)) == deck


def check_decks(decks):
    assert decks
    for deck in decks:
        check_deck(deck)


def check_moves(moves):
    assert parse_moves(" ".join(moves)) == moves


def check_record(record):
    problems = verify(record)
    for problem in problems:
        check_message(problem)
    assert verify(read_record(msgspec.json.encode(record))) == problems


TARGETS = {
    "json-request": request_decoder(JSON),
    "msgpack-request": request_decoder(MSGPACK),
    "json-message": message_decoder(JSON),
    "msgpack-message": message_decoder(MSGPACK),
    "deck": text_reader(parse_deck, check_deck),
    "decks": text_reader(parse_decks, check_decks),
    "moves": text_reader(parse_moves, check_moves),
    "record": text_reader(read_record, check_record),
}
