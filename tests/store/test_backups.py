import json
import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from pyramid_race_cli.main import main
from pyramid_race_server.store.entries import Append
from pyramid_race_server.store.store import open_store
from tests.postgres import postgres_program
from tests.store.samples import NOW, add_players, finish, race_of, sql

RACE = race_of("ann", "bob", rated=True)


def fill(store):
    add_players(store, "ann", "bob")
    finish(store, RACE)
    store.journal.commit([Append(code, 0, 0, [b"0"]) for code in "AB"])
    store.journal.commit([Append(code, 0, 1, [b"1"]) for code in "AB"])


def moves_in_restored(location):
    with closing(open_store(str(location))) as store:
        assert store.races.record(RACE.record.id, NOW) == RACE.record
        assert store.players.find(b"ann", NOW).name == "ann"
        assert store.ratings.of("ann", "beginner") == 1605
        assert not store.journal.commit([Append("NEW", 0, 0, [b"x"])]).stale
        one, other = store.journal.claim(["A", "B"], NOW)
    assert one.events == other.events == [b"%d" % number for number in range(one.next)]
    return one.next


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working directory, with a database that the commands use by default."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYRAMID_RACE_DATABASE", "live.db")
    with closing(open_store("live.db")) as store:
        fill(store)
    return tmp_path


def test_a_backup_taken_under_writes_is_one_moment_and_restores(folder):
    stored, stop = [2], threading.Event()

    def write(store):
        for number in count(2):
            store.journal.commit([Append(code, 0, number, [b"%d" % number]) for code in "AB"])
            stored[0] = number + 1
            if stop.is_set():
                return

    with closing(open_store("live.db")) as store, ThreadPoolExecutor() as pool:
        writing = pool.submit(write, store)
        try:
            for copy in "abc":
                before = stored[0]
                assert main(["backup", copy]) == 0
                assert main(["restore", copy, "--database", f"new/{copy}.db"]) == 0
                assert before <= moves_in_restored(f"new/{copy}.db") <= stored[0] + 1
        finally:
            stop.set()
        writing.result()


def test_restoring_sets_a_crashed_database_aside_with_its_log(folder, capsys):
    assert main(["backup", "copy"]) == 0
    with closing(open_store("live.db")) as store:
        store.journal.commit([Append(code, 0, 2, [b"2"]) for code in "AB"])
        for side in ("", "-wal"):
            shutil.copy(f"live.db{side}", f"crashed.db{side}")
    capsys.readouterr()
    assert main(["restore", "copy", "--database", "crashed.db", "--json"]) == 0
    assert moves_in_restored("crashed.db") == 2
    assert moves_in_restored(json.loads(capsys.readouterr().out)["previous"]) == 3


def test_a_restored_file_is_private_and_keeps_its_owner(folder):
    owner = os.geteuid() or 65534  # only root can restore another user's database
    os.chown("live.db", owner, -1)
    assert main(["backup", "copy"]) == main(["restore", "copy"]) == 0
    restored = os.stat("live.db")
    assert (restored.st_uid, restored.st_mode & 0o777) == (owner, 0o600)


def test_a_backup_replaces_a_file_only_when_forced(folder):
    (folder / "copy").write_text("precious")
    assert main(["backup", "copy"]) == 2
    assert (folder / "copy").read_text() == "precious"
    assert main(["backup", "copy", "--force"]) == 0
    assert moves_in_restored("copy") == 2


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("backup live.db --force", "the database itself"),
        ("backup live.db-wal", "the database itself"),
        ("backup .", "is a folder"),
        ("backup missing/copy", "No such file"),
        ("backup -", "named file"),
        ("backup copy --database missing.db", "no pyramid-race database"),
        ("backup copy --database postgresql://racer:hunter2@127.0.0.1/x", "pg_dump"),
        ("restore good --database postgresql://racer:hunter2@127.0.0.1/x", "pg_restore"),
        ("restore missing", "no pyramid-race database"),
        ("restore live.db", "the database itself"),
        ("restore text", "not a database"),
        ("restore newer", "newer version"),
        ("restore damaged", "malformed"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(folder, capsys, command, cause):
    for copy in ("good", "newer"):
        main(["backup", copy])
    sql("newer", "UPDATE pyramid_race_version SET version_num = '9999'")
    (folder / "text").write_text("dear diary\n" * 100)
    ((page,),) = sql("good", "SELECT rootpage FROM sqlite_master WHERE name = 'races'")
    damaged = bytearray((folder / "good").read_bytes())
    damaged[(page - 1) * 4096] = 0xFF
    (folder / "damaged").write_bytes(damaged)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and "hunter2" not in line
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_restoring_under_a_running_server_is_refused(folder, capsys):
    main(["backup", "copy"])
    with closing(open_store("live.db")):
        assert main(["restore", "copy"]) == 2
    assert "another pyramid-race server" in capsys.readouterr().err


def test_the_documented_way_for_postgres_restores(postgres, postgres_url, tmp_path):
    dump, empty = tmp_path / "dump", postgres.new_database()
    with closing(open_store(postgres_url)) as store:
        store.claim_server(False)
        fill(store)
        dumping = [postgres_program("pg_dump"), "--format=custom", f"--file={dump}", postgres_url]
        subprocess.run(dumping, check=True)
    restoring = [postgres_program("pg_restore"), "--no-owner", f"--dbname={empty}", dump]
    subprocess.run(restoring, check=True)
    assert moves_in_restored(empty) == 2
