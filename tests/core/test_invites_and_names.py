import pytest

from pyramid_race import BadText
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.invites import parse_invite, socket_url
from pyramid_race.protocol.names import clean_chat, clean_name, clean_title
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
        ("http://host/r/FHJK2346 join us, it's 4/5 full?", None, "http://host"),
        ("Race me:\n<https://host/games/r/fhjk-2346>.", None, "https://host/games"),
        ("[our room](http://[::1]:8765/r/FHJK2346)", None, "http://[::1]:8765"),
        ("link:http://host/r/FHJK2346に来て", None, "http://host"),
        ("Invite code: FHJK-2346", "host", "http://host"),
        ("the code is fhjk 2346, see you at 19:30", "host", "http://host"),
        ("\uff26\uff28\uff2a\uff2b\uff0d\uff12\uff13\uff14\uff16", "host", "http://host"),
        ("f h j k 2 3 4 6", "host", "http://host"),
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


def test_a_mistyped_code_is_left_for_the_server_to_refuse():
    for invite in ("Invite code: ABCD-EFGH", "abcd efgh", "host/r/ABCD-EFGH now"):
        assert parse_invite(invite, "host") == ("http://host", "ABCDEFGH")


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


@pytest.mark.parametrize("clean", [clean_name, clean_title, clean_chat])
def test_text_that_is_drawn_as_nothing_is_refused(clean):
    for blank in "\u3164\u2800\uffa0\u115f\u1160\u2065\u034f\U000e0002\U00013441\U0001d159":
        with pytest.raises(Denied, match="visible characters"):
            clean(f"{blank} {blank}\u200d")
    assert clean("\u2801\u2800\u2803") == "\u2801\u2800\u2803"  # Braille, with its space


def test_defaults_follow_from_other_options():
    assert change_options(Options(), Changes(goal="strict")).stock == "pair"
    public = change_options(Options(), Changes(public=True))
    assert (public.spectate, public.finish_window) == ("guarded", 60)
    assert change_options(Options(), Changes(public=True, finish_window=None)).finish_window is None
