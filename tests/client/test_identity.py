import stat

from pyramid_race_client.identity import SavedIdentity

SERVER = "http://127.0.0.1:8765"


def remember(home, name, token):
    with SavedIdentity(home, SERVER, name) as identity:
        identity.save(name, token)


def token_of(home, name=None, server=SERVER):
    with SavedIdentity(home, server, name) as identity:
        return identity.token


def test_a_token_is_kept_for_its_name_and_server_alone(home):
    remember(home, "Ada", "first")
    remember(home, "Bea", "second")
    assert [token_of(home, name) for name in (None, "Ada", "Bea", "Cem")] == [
        "first",
        "first",
        "second",
        None,
    ]
    assert token_of(home, "Ada", "http://127.0.0.1:9") is None
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.rglob("*.json")} == {0o600}


def test_a_second_terminal_is_another_player(home):
    remember(home, "Ada", "first")
    with SavedIdentity(home, SERVER):
        assert token_of(home) is None
    assert token_of(home) == "first"


def test_a_damaged_file_is_left_alone(home):
    remember(home, "Ada", "first")
    (path,) = home.rglob("*.json")
    path.write_text('{"token": "fir')
    remember(home, "Ada", "second")
    assert (path.read_text(), token_of(home)) == ('{"token": "fir', "second")


def test_an_identity_of_format_1_opens(home):
    folder = home / "identities" / "72b0e86b156f08eb"
    folder.mkdir(parents=True)
    (folder / "001.json").write_text(
        f'{{"version":1,"server":"{SERVER}","name":"Ada","token":"abc"}}'
    )
    assert token_of(home) == "abc"
