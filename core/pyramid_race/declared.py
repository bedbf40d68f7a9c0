"""Options as declared on a struct's fields. Flags, forms and checks are built from these."""

from typing import Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

from msgspec import Meta, Struct
from msgspec.structs import fields

Kind: TypeAlias = Literal["choice", "switch", "count", "seconds"]


class Option(Struct, frozen=True, kw_only=True):
    """A choice or a switch has `choices`; a count or a number of seconds has a `range`."""

    kind: Kind
    default: Any
    choices: tuple[Any, ...]
    can_be_off: bool  # None is a value
    help: str
    range: tuple[int, int] | None = None
    default_text: str | None = None  # for a default that depends on another option


def option(help: str, **details: object) -> Meta:
    """Annotates an option's field with its help, and any `range` or `default_text`."""
    return Meta(description=help, extra=details)


def declared_options(struct: type[Struct]) -> dict[str, Option]:
    """Raises TypeError for a field that is not declared as an option."""
    hints = get_type_hints(struct, include_extras=True)
    return {
        field.name: _read(field.name, hints[field.name], field.default) for field in fields(struct)
    }


def _read(name: str, hint: object, default: object) -> Option:
    match get_args(hint):
        case (values, Meta(description=str(help), extra=dict(details))):
            types = get_args(values) or (values,)
        case _:
            raise TypeError(f"declare {name} as Annotated[TYPE, option(HELP)]")
    kind: Kind
    if get_origin(values) is Literal:
        kind, choices = "choice", types
    elif values is bool:
        kind, choices = "switch", (False, True)
    elif int in types and "range" in details:
        kind, choices = "seconds" if float in types else "count", ()
    else:
        raise TypeError(f"{name} must be a Literal, a bool, or a number with a range")
    can_be_off = type(None) in types
    return Option(
        kind=kind, default=default, choices=choices, can_be_off=can_be_off, help=help, **details
    )
