"""Log lines: an event's name and its fields, as JSON or for people."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import PurePath

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class Formatter(logging.Formatter):
    """Of an exception it gives the type and place only: the text might quote a card or a token."""

    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and record.exc_info[0]:
            fields["error"] = record.exc_info[0].__name__
            fields["trace"] = [
                f"{PurePath(frame.filename).name}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(record.exc_info[2])
            ]
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, event = record.levelname.lower(), record.getMessage().partition("\n")[0]
        if self._as_json:
            return json.dumps(
                {"time": moment, "level": level, "event": event, **fields}, default=str
            )
        details = "".join(
            f" {name}={json.dumps(value, default=str)}" for name, value in fields.items()
        )
        return f"{moment[11:19]} {level} {event}{details}"


def log_to_stderr(level: str, *, as_json: bool) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Formatter(as_json=as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # Only our own: at its debug level the WebSocket library would log every frame.
    logging.getLogger("pyramid_race_server").setLevel(level.upper())
