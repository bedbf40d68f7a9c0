"""The released version, unpacked from git history, for the tests of compatibility."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from shutil import unpack_archive

import pytest

from tests.needs import ROOT, lacking, need_program

COMMIT = "a164c56"


@dataclass
class Release:
    folder: Path

    @property
    def python(self):
        """The start of a command line in which Python imports the release, not this version."""
        path = os.pathsep.join(str(self.folder / p) for p in ("core", "server", "client", "cli"))
        return ("env", f"PYTHONPATH={path}", sys.executable)

    @property
    def command(self):
        return (*self.python, "-m", "pyramid_race_cli")


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    archive = folder / "source.tar"
    export = [need_program("git"), "-C", ROOT, "archive", "--output", archive, COMMIT]
    if subprocess.run(export, capture_output=True).returncode:
        lacking(f"this copy has no git history with commit {COMMIT}")
    unpack_archive(archive, folder)
    release = Release(folder)
    where = "import pyramid_race_server as package; print(package.__file__)"
    assert str(folder) in subprocess.check_output([*release.python, "-c", where], text=True)
    return release
