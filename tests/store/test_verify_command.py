import json
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import pytest

from pyramid_race_cli import records
from pyramid_race_cli.main import main
from tests.store.samples import WIN, record_of

GOOD = msgspec.json.encode(record_of(("\x1b[2JAnn", WIN, 500), ("", WIN[:9], 900)))
FORGED = GOOD.replace(b'"place":2', b'"place":1')


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/games/races/").removesuffix(".json")
        self.send_response({"sealed": 403, "unknown": 404, "broken": 502}.get(name, 200))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(GOOD if self.path == "/games/races/good.json" else b"<html>")
            for _ in range(600 * (name in ("slow", "endless"))):
                self.wfile.write(b" " if name == "slow" else b" " * (1 << 20))
                self.server.over.wait(0.05 * (name == "slow"))

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        server.over = threading.Event()
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/games"
        server.over.set()
        server.shutdown()


def test_a_good_record_shows_its_standings_as_text(tmp_path, capsys):
    (tmp_path / "race.json").write_bytes(GOOD)
    assert main(["verify", str(tmp_path / "race.json")]) == 0
    shown = capsys.readouterr().out
    assert "The record holds" in shown and "␛[2JAnn" in shown and "Anonymous" in shown


def test_a_forged_record_fails_with_its_first_problem(tmp_path, capsys):
    (tmp_path / "race.json").write_bytes(FORGED)
    problem = "seat 2, standings: place is 1, but should be 2"
    assert main(["verify", str(tmp_path / "race.json")]) == 1
    assert capsys.readouterr() == ("", f"pyramid-race: the record does not hold: {problem}\n")
    assert main(["verify", str(tmp_path / "race.json"), "--json"]) == 1
    assert json.loads(capsys.readouterr().out) == {"ok": False, "problems": [problem]}


def test_a_record_can_come_from_standard_input():
    command = [sys.executable, "-m", "pyramid_race_cli", "verify", "-", "--json"]
    assert json.loads(subprocess.check_output(command, input=GOOD)) == {"ok": True, "problems": []}


@pytest.mark.parametrize("ending", [".json", "", "/", "?seat=2#t=9"])
def test_a_record_can_be_named_by_its_own_or_its_replays_address(site, ending):
    assert main(["verify", f"{site}/races/good{ending}"]) == 0


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/races/sealed", 1, "daily deal"),
        ("/races/unknown", 1, "no finished race"),
        ("/races/broken", 1, "502"),
        ("/races/endless", 2, "at most 160 MiB"),
        ("/", 2, "not a race record"),
        ("/r/ABCD", 2, "a room's invite"),
        ("/a b", 1, "cannot get"),
    ],
)
def test_an_address_without_a_record_gets_one_plain_line(site, capsys, path, status, cause):
    assert main(["verify", site + path]) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_server_that_trickles_is_given_up_on(site, capsys, monkeypatch):
    monkeypatch.setattr(records, "FETCH_SECONDS", 0.3)
    assert main(["verify", f"{site}/races/slow"]) == 1
    assert "no answer within" in capsys.readouterr().err


@pytest.mark.parametrize("source", ["http://", "http://[::1", "http://127.0.0.1:port/", "no.json"])
def test_an_unusable_source_is_refused(source, capsys):
    assert main(["verify", source]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
