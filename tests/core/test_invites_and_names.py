import pytest

from pyramid_race import BadText
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.invites import parse_invite, socket_url
from pyramid_race.protocol.names import clean_name
from pyramid_race.protocol.options import Changes, Options, change_options


@pytest.mark.parametrize(
    ("invite", "server", "base"),
    [
        ("http://host:8765/r/FHJK2346", None, "http://host:8765"),
        (" https://host/games/r/fhjk-2346/?from=chat#top ", None, "https://host/games"),
        ("HTTP://host/R/fhjk%202346", None, "http://host"),
        ("host:8765/r/fhjk 2346", None, "http://host:8765"),
        ("fhjk 2346", "wss://host/games/ws", "https://host/games"),
        ("FHJK2346", "[::1]:8765/", "http://[::1]:8765"),
    ],
)
def test_an_invite_opens_however_it_is_typed(invite, server, base):
    assert parse_invite(invite, server) == (base, "FHJK2346")


@pytest.mark.parametrize(
    "invite", ["FHJK2346", "http://host", "ftp://host/r/FHJK", "http://h:x/r/F", ""]
)
def test_what_is_no_invite_is_refused(invite):
    with pytest.raises(BadText):
        parse_invite(invite)


def test_the_socket_lies_under_the_servers_path():
    assert socket_url("https://host/games") == "wss://host/games/ws"


@pytest.mark.parametrize("name", ["İpek Işık", "李雷", "👩‍👩‍👧", "نور", "<script>", "[bold]x"])
def test_a_name_stays_whole(name):
    assert clean_name(name) == name


def test_control_codes_become_visible_text():
    assert clean_name("\x1b[31mred\x9b\u202e\n\tx") == "␛[31mred\ufffd x"


@pytest.mark.parametrize("name", ["", " \u200b ", "x" * 33])
def test_a_blank_or_overlong_name_is_refused(name):
    with pytest.raises(Denied, match="1 to 32"):
        clean_name(name)


def test_defaults_follow_from_other_options():
    assert change_options(Options(), Changes(goal="strict")).stock == "pair"
    public = change_options(Options(), Changes(public=True))
    assert (public.spectate, public.finish_window) == ("guarded", 60)
    assert change_options(Options(), Changes(public=True, finish_window=None)).finish_window is None
