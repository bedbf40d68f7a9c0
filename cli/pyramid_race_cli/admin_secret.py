"""The admin secret of a server that was given none: a file that only its user can read."""

import os
import secrets
from contextlib import suppress

from pyramid_race_cli.files import data_folder


def find() -> str:
    """Empty if there is none."""
    try:
        return (data_folder() / "admin-secret").read_text().strip()
    except OSError:
        return ""


def keep() -> str:
    """Makes one if need be. Where none can be kept it is empty, which turns `admin` off."""
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        file = os.open(data_folder() / "admin-secret", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        os.write(file, secrets.token_hex(24).encode())
        os.close(file)
    return find()
