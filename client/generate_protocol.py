"""Writes the browser client's protocol.d.ts and protocol.js from the Python structs."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import msgspec
from msgspec import inspect

from pyramid_race.declared import Option
from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.codec import MESSAGES, REQUESTS, answers_to
from pyramid_race.protocol.options import OPTIONS, Level
from pyramid_race.record import Record
from pyramid_race.report import Report
from pyramid_race.rules import CHOICES, PRESETS, Preset
from pyramid_race.scoring import RacerStatus
from pyramid_race.season import SeasonTable

WEB = Path(__file__).parent / "pyramid_race_client" / "web"
HEADER = "// Generated from the Python structs by `make protocol`. Do not edit.\n"

# Their Python names already mean something else in JavaScript or in the browser client.
_RENAMED: dict[type, str] = {
    Record: "RaceRecord",
    answers.Error: "ErrorAnswer",
    updates.OwnGame: "GameUpdate",
}
_LITERALS = {"Preset": Preset, "Level": Level, "Phase": updates.Phase, "RacerStatus": RacerStatus}
_OPTION_TYPE = """export type Option =
  | { kind: "switch" }
  | { kind: "choice"; choices: (string | number)[] }
  | { kind: "count" | "seconds"; range: [number, number]; can_be_off: boolean };"""


def _name(struct: type) -> str:
    if issubclass(struct, requests.Request):
        return f"{struct.__name__}Request"
    return _RENAMED.get(struct, struct.__name__)


def _union(name: str, members: Iterable[str]) -> str:
    return f"export type {name} =" + "".join(f"\n  | {member}" for member in members) + ";"


class _Interfaces:
    """Spells types in TypeScript, and collects an interface for each struct that it meets."""

    def __init__(self) -> None:
        self.by_name: dict[str, str] = {}

    def add(self, struct: type) -> str:
        return self._spell(inspect.type_info(struct))

    def _spell(self, kind: inspect.Type) -> str:
        match kind:
            case inspect.Metadata():
                return self._spell(kind.type)
            case inspect.StrType():
                return "string"
            case inspect.IntType() | inspect.FloatType():
                return "number"
            case inspect.BoolType():
                return "boolean"
            case inspect.NoneType():
                return "null"
            case inspect.LiteralType():
                named = (
                    n for n, alias in _LITERALS.items() if {*get_args(alias)} == {*kind.values}
                )
                return next(named, " | ".join(map(json.dumps, kind.values)))
            case inspect.UnionType():
                return " | ".join(dict.fromkeys(map(self._spell, kind.types)))
            case inspect.TupleType():
                return f"[{', '.join(map(self._spell, kind.item_types))}]"
            case inspect.CollectionType():
                item = self._spell(kind.item_type)
                return f"({item})[]" if "|" in item else f"{item}[]"
            case inspect.DictType():
                return f"Record<string, {self._spell(kind.value_type)}>"
            case inspect.StructType():
                return self._declare(kind)
        raise TypeError(f"{Path(__file__).name} cannot spell {kind} in TypeScript yet")

    def _declare(self, struct: inspect.StructType) -> str:
        name = _name(struct.cls)
        lines = [f'  {struct.tag_field}: "{struct.tag}";'] if struct.tag else []
        for field in struct.fields:
            unset = field.default in (msgspec.UNSET, msgspec.NODEFAULT)
            optional = not field.required and (unset or struct.cls.__struct_config__.omit_defaults)
            lines.append(f"  {field.encode_name}{'?' * optional}: {self._spell(field.type)};")
        interface = "\n".join([f"export interface {name} {{", *lines, "}"])
        if self.by_name.setdefault(name, interface) != interface:
            raise TypeError(f"two structs are called {name}; give one another name in _RENAMED")
        return name


def _option(option: Option) -> dict[str, object]:
    if option.range:
        return {"kind": option.kind, "range": option.range, "can_be_off": option.can_be_off}
    return {"kind": option.kind} | ({"choices": option.choices} if option.kind == "choice" else {})


def _constants() -> dict[str, tuple[str, object]]:
    """The type and value of each export of protocol.js."""
    return {
        "PRESETS": ("Record<Preset, Rules>", PRESETS),
        "PRESET_NAMES": ("Preset[]", list(PRESETS)),
        "DEFAULT_PRESET": ("Preset", requests.Queue().preset),
        "LEVELS": ("Level[]", get_args(Level)),
        "DEFAULT_LEVEL": ("Level", requests.AddBot().level),
        "RULE_NAMES": ("(keyof Rules)[]", list(CHOICES)),
        "OPTIONS": ("Record<keyof Options, Option>", {n: _option(o) for n, o in OPTIONS.items()}),
    }


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return "{\n" + "".join(f"  {key}: {_literal_line(value[key])},\n" for key in value) + "}"
    return _literal_line(value)


def _literal_line(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value))


def module() -> str:
    exports = (f"export const {n} = {_literal(value)};\n" for n, (_, value) in _constants().items())
    return HEADER + "\n" + "".join(exports)


def declarations() -> str:
    interfaces = _Interfaces()
    for download in (Record, Report, SeasonTable):
        interfaces.add(download)
    answer_lines = "".join(
        f"  {tag}: {' | '.join(map(_name, answers_to(request)))};\n"
        for tag, request in REQUESTS.items()
    )
    parts = [
        HEADER,
        *(f"export const {name}: {kind};" for name, (kind, _) in _constants().items()),
        "\nexport type Card = string;\nexport type Move = string;",
        *(_union(name, map(json.dumps, get_args(alias))) for name, alias in _LITERALS.items()),
        _OPTION_TYPE,
        _union("Request", map(interfaces.add, REQUESTS.values())),
        'export type RequestOf<T extends Request["type"]> = Request & { type: T };',
        _union("Message", map(interfaces.add, MESSAGES.values())),
        _union("RoomUpdate", map(_name, get_args(updates.RoomUpdate))),
        "\n/** What answers each type of request, unless an error does. */",
        f"export interface AnswerTo {{\n{answer_lines}}}\n",
        *(interface for _, interface in sorted(interfaces.by_name.items())),
    ]
    return "\n".join(parts) + "\n"


def generated() -> dict[Path, str]:
    return {WEB / "protocol.d.ts": declarations(), WEB / "protocol.js": module()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
