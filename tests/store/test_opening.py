import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import NullPool, create_engine

from pyramid_race_server.store import migrations
from pyramid_race_server.store.entries import StoreRefused, StoreUnavailable
from pyramid_race_server.store.schema import metadata
from pyramid_race_server.store.store import open_store
from tests.store.samples import add_players, sql


def refusal(location):
    with pytest.raises(StoreRefused) as refused:
        open_store(str(location))
    assert "\n" not in str(refused.value)
    return str(refused.value)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_migrations_build_the_declared_schema(store, location):
    url = location.replace("://", "+psycopg://") if "://" in location else f"sqlite:///{location}"
    with create_engine(url, poolclass=NullPool).connect() as connection:
        options = {"version_table": migrations.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, metadata) == []


def test_the_list_of_revisions_is_alembics():
    scripts = ScriptDirectory(str(Path(migrations.__file__).parent)).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == migrations.REVISIONS


def test_a_newer_schema_is_refused_and_untouched(location, tmp_path):
    open_store(location).close()
    sql(location, "UPDATE pyramid_race_version SET version_num = '9999'")
    before = contents(tmp_path)
    assert "newer version" in refusal(location)
    assert contents(tmp_path) == before
    assert sql(location, "SELECT * FROM pyramid_race_version") == [("9999",)]


def test_another_programs_database_is_refused_and_untouched(location, tmp_path):
    sql(location, "CREATE TABLE alembic_version (version_num text)")
    before = contents(tmp_path)
    assert "another program" in refusal(location)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("data", [b"x", b"dear diary\n" * 500, b"SQLite format 3\0" + b"\7" * 4000])
def test_a_file_that_is_no_database_is_refused_and_untouched(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert "not a database" in refusal(tmp_path / "file")
    assert contents(tmp_path) == {"file": data}


def test_a_database_cut_short_is_refused_and_untouched(tmp_path):
    open_store(str(tmp_path / "db")).close()
    os.truncate(tmp_path / "db", 10_000)
    before = contents(tmp_path)
    assert "malformed" in refusal(tmp_path / "db")
    assert contents(tmp_path) == before


def test_a_folder_or_a_path_through_a_file_is_refused(tmp_path):
    assert "a folder" in refusal(tmp_path)
    (tmp_path / "file").touch()
    assert "cannot use" in refusal(tmp_path / "file/db")


def test_a_second_server_on_one_file_is_refused_under_any_name(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "db")
    with closing(open_store(str(tmp_path / "db"))) as store:
        for name in (tmp_path / "db", tmp_path / "link", f"sqlite:///{tmp_path}/db"):
            assert "another pyramid-race server" in refusal(name)
        add_players(store, "ann")
    with closing(open_store(str(tmp_path / "link"))) as store:
        assert store.players.names(["ann"]) == {"ann": "ann"}


def test_a_new_file_is_private_whatever_its_name(tmp_path):
    path = tmp_path / "yarış 100%?#" / "a b.db"
    for _ in range(2):
        with closing(open_store(str(path))) as store:
            assert store.description == f"SQLite at {path}"
            assert stat.S_IMODE(os.stat(f"{path}-wal").st_mode) == 0o600


@pytest.mark.parametrize("name", [":memory:", "sqlite://", "sqlite:///:memory:"])
def test_a_store_in_memory_makes_no_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(open_store(name)) as store:
        add_players(store, "ann")
        assert store.players.names(["ann"]) == {"ann": "ann"}
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(("durable", "setting"), [(False, 1), (True, 2)])
def test_durable_makes_sqlite_wait_for_the_disk(tmp_path, durable, setting):
    with closing(open_store(str(tmp_path / "db"), durable=durable)) as store:
        connection = store._database.writer.connection
        assert connection.execute("PRAGMA synchronous").fetchall() == [(setting,)]


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://racer:hunter2@127.0.0.1:{port}/missing",
        "postgres://nobody:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://nobody@127.0.0.1:{port}/postgres?password=hunter2",
        "postgresql://racer:hunter2%zz@127.0.0.1:{port}/postgres",
        "postgresql://racer:hunter2@127.0.0.1:{port}/postgres?nonsense",
        "postgresql://racer:x@hunter2@127.0.0.1:{port}/postgres",
        "postgresql://racer:hunter2/x@127.0.0.1:{port}/postgres",
        "postgresql:/racer:hunter2@127.0.0.1:{port}/postgres",
        "host=127.0.0.1 port={port} password=hunter2",
        "mysql://racer:hunter2@127.0.0.1:{port}/races",
        "",
    ],
)
def test_a_refusal_never_shows_a_password(postgres, form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "hunter2" not in refusal(form.format(port=postgres.port))
    assert contents(tmp_path) == {}


def test_the_description_never_shows_a_password(postgres, postgres_url):
    with closing(open_store(postgres_url.replace("://racer", "+psycopg://racer:hunter2"))) as store:
        assert store.description == f"PostgreSQL at {postgres_url.partition('@')[2]}"


def test_a_missing_driver_is_named(monkeypatch, postgres_url):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "pyramid_race_server.store.postgres", raising=False)
    assert "psycopg[binary]" in refusal(postgres_url)


def test_nodes_may_migrate_at_once(postgres_url):
    opening = (
        "import sys, alembic.command; from pyramid_race_server.store import postgres;"
        "from pyramid_race_server.store.store import open_store;"
        "print(flush=True); input(); open_store(sys.argv[1]).ping()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    nodes = [
        subprocess.Popen([sys.executable, "-c", opening, postgres_url], **pipes) for _ in "abc"
    ]
    for node in nodes:
        node.stdout.readline()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda node: node.communicate(b"\n"), nodes))
    assert [node.returncode for node in nodes] == [0, 0, 0]


@pytest.mark.parametrize(("first", "second"), [(False, False), (False, True), (True, False)])
def test_a_lone_server_is_refused_beside_any_other(postgres_url, first, second):
    with closing(open_store(postgres_url)) as one, closing(open_store(postgres_url)) as other:
        one.claim_server(first)
        with pytest.raises(StoreRefused, match="another pyramid-race server"):
            other.claim_server(second)
        one.close()
        other.claim_server(second)


def test_nodes_share_postgres_but_not_sqlite(postgres_url):
    with closing(open_store(postgres_url)) as one, closing(open_store(postgres_url)) as other:
        one.claim_server(True)
        other.claim_server(True)
    with closing(open_store(":memory:")) as store, pytest.raises(StoreRefused, match="PostgreSQL"):
        store.claim_server(True)


def test_a_closed_store_is_unavailable(store):
    store.close()
    with pytest.raises(StoreUnavailable):
        store.ping()
    with pytest.raises(StoreUnavailable):
        store.journal.commit([])
