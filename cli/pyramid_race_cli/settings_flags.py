"""Each server setting as a flag, `--max-rooms`, and a variable, PYRAMID_RACE_MAX_ROOMS."""

import argparse
import math
import os
from dataclasses import Field, fields
from typing import Any

from pyramid_race.protocol.invites import base_url
from pyramid_race.text import BadText, quote
from pyramid_race_cli.failures import Unusable
from pyramid_race_server.net.addresses import Proxies
from pyramid_race_server.settings import Settings

_SWITCHES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each flag is also a variable: --max-rooms is PYRAMID_RACE_MAX_ROOMS."
    limits = parser.add_argument_group("limits")
    for setting in fields(Settings):
        about = setting.metadata
        add = (limits if about.get("limit") else parser).add_argument
        shown = setting.default and not isinstance(setting.default, bool)
        summary = about["help"] + (f" (default: {setting.default})" if shown else "")
        if isinstance(setting.default, bool):
            add(_flag(setting), action="store_const", const="1", help=summary)
        else:
            action = "append" if isinstance(setting.default, tuple) else "store"
            add(_flag(setting), action=action, metavar=about["metavar"], help=summary)


def read_settings(args: argparse.Namespace) -> Settings:
    """A flag goes before its variable. Raises Unusable, naming the one at fault."""
    given = {}
    for setting in fields(Settings):
        source, text = _flag(setting), getattr(args, setting.name)
        if text is None:
            source = f"PYRAMID_RACE_{setting.name.upper()}"
            text = os.environ.get(source) or None
        if text is not None:
            try:
                given[setting.name] = _parse(
                    setting, text if isinstance(text, str) else ",".join(text)
                )
            except ValueError as error:
                raise Unusable(f"{source}: {error}") from None
    return Settings(**given)


def _flag(setting: "Field[Any]") -> str:
    return "--" + setting.name.replace("_", "-")


def _parse(setting: "Field[Any]", text: str) -> Any:
    default, about = setting.default, setting.metadata
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise BadText(f"{quote(text)} is neither true nor false")
        return _SWITCHES[text.lower()]
    if isinstance(default, int | float):
        least, most = about["least"], 65535 if setting.name == "port" else 2**31
        try:
            number = type(default)(text)
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise BadText(f"{quote(text)} is not a number from {least} to {most}")
        return number
    if "|" in about["metavar"] and text not in about["metavar"].split("|"):
        raise BadText(f"{quote(text)} is not one of {about['metavar']}")
    entries = tuple(text.replace(",", " ").split())
    if setting.name == "trusted_proxy":
        Proxies(entries)
    elif setting.name in ("public_url", "allow_origin"):
        for entry in entries if isinstance(default, tuple) else [text]:
            base_url(entry)
    return entries if isinstance(default, tuple) else text
