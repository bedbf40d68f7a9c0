"""Hints that fit the way in which the program was installed."""

import shlex
import subprocess
import sys
from pathlib import Path
from shutil import which

NAME = "pyramid-race"


def own_command() -> str:
    """What starts this program in another terminal, where no virtual environment is active."""
    started = Path(sys.argv[0])
    if started.stem != NAME:
        return f"{_as_typed(Path(sys.executable))} -m pyramid_race_cli"
    if found := which(NAME):
        # uvx and an activated environment are on the PATH of this terminal only.
        in_environment = sys.prefix != sys.base_prefix and Path(found).is_relative_to(sys.prefix)
        if Path(found).parent == started.parent and not in_environment:
            return NAME
    return _as_typed(started)


def how_to_install(package: str) -> str:
    """An instruction that adds the package to this installation."""
    prefix = Path(sys.prefix)
    if (prefix / "pipx_metadata.json").exists():
        return f'run pipx inject {NAME} "{package}"'
    if (prefix / "uv-receipt.toml").exists():
        return f'repeat your uv tool install with --with "{package}"'
    if (prefix / "pyvenv.cfg").exists() and b"\nuv = " in (prefix / "pyvenv.cfg").read_bytes():
        return f'give uvx or uv run the option --with "{package}"'
    return f'run {_as_typed(Path(sys.executable))} -m pip install "{package}"'


def _as_typed(program: Path) -> str:
    if program.is_relative_to(Path.cwd()) and program.parent != Path.cwd():
        program = program.relative_to(Path.cwd())
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([str(program)])
