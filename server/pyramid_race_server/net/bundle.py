"""Joins the browser client's modules into two files, since each request costs a round trip.

The entry's file holds all that the entry imports statically, and a second file holds the rest.
Each module becomes a function that runs on first use, so they run in the order that they would
have. This is no parser: it reads the few forms that the client is written in, and refuses others.
"""

import posixpath
import re
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

ENTRY = "main.js"
LATER = "later.js"

_COMMENT = re.compile(r"/\*\*\s[\s\S]*?\*/|^ *//.*|^ +", re.MULTILINE)
_IMPORT = re.compile(r'^import \{([^}]*)\} from "(\.[^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (let|const|class|(?:async )?function\*?) (\w+)", re.MULTILINE)
_LAZY_IMPORT = re.compile(r'\bimport\("(\.[^"]+)"\)')
_OTHER_FORM = re.compile(r"^(?:import|export)[ {].*|\bimport\(.*", re.MULTILINE)
_LOADER = """export const $modules = {};
const $exports = {};
export const $use = (name) => ($exports[name] ??= $modules[name]());
"""


class CannotBundle(Exception):
    """The message names the module, and what in it cannot be joined."""


class _Module:
    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self._source = _COMMENT.sub("", source.replace("\r\n", "\n"))
        self.imports = [self._resolve(path) for _, path in _IMPORT.findall(self._source)]
        exported = _EXPORT.findall(self._source)
        self.variables = [name for kind, name in exported if kind == "let"]
        self._constants = [name for kind, name in exported if kind != "let"]
        unread = _LAZY_IMPORT.sub("", _EXPORT.sub("", _IMPORT.sub("", self._source)))
        if found := _OTHER_FORM.search(unread):
            raise CannotBundle(f"{name} has {found[0]}")

    def as_function(self, modules: Mapping[str, "_Module"]) -> str:
        """Importers must see a variable change, so it is declared outside all the functions."""

        def bind(found: re.Match[str]) -> str:
            target = modules[self._resolve(found[2])]
            names = [name for name in map(str.strip, found[1].split(",")) if name]
            if any(name.startswith(f"{each} as ") for name in names for each in target.variables):
                raise CannotBundle(f"{self.name} renames a variable of {target.name}")
            copied = (name.replace(" as ", ": ") for name in names if name not in target.variables)
            return f'const {{ {", ".join(copied)} }} = $use("{target.name}");'

        def fetch(found: re.Match[str]) -> str:
            return f'import("./{LATER}").then(() => $use("{self._resolve(found[1])}"))'

        def declare(found: re.Match[str]) -> str:
            return found[2] if found[1] == "let" else f"{found[1]} {found[2]}"

        body = _EXPORT.sub(declare, _LAZY_IMPORT.sub(fetch, _IMPORT.sub(bind, self._source)))
        body = body.replace("import.meta.url", f'new URL("{self.name}", import.meta.url).href')
        head = "async () =>" if self.name == ENTRY else "() =>"  # only the entry may await
        exports = ", ".join(self._constants)
        return f'$modules["{self.name}"] = {head} {{\n{body}\nreturn {{ {exports} }};\n}};\n'

    def _resolve(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.name), path))


def bundle(sources: Mapping[str, str]) -> dict[str, str]:
    """Takes modules by their paths, and returns the two files likewise. Raises CannotBundle."""
    modules = {name: _Module(name, source) for name, source in sources.items()}
    _check(modules)
    first = [modules[ENTRY]]
    for module in first:
        first += (modules[name] for name in module.imports if modules[name] not in first)
    later = [module for module in modules.values() if module not in first]

    def joined(part: list[_Module]) -> str:
        variables = (f"export let {name};\n" for module in part for name in module.variables)
        return "".join([*variables, *(module.as_function(modules) for module in part)])

    shared = ["$modules", "$use", *(name for module in first for name in module.variables)]
    return {
        ENTRY: f'{_LOADER}{joined(first)}$use("{ENTRY}");\n',
        LATER: f'import {{ {", ".join(shared)} }} from "./{ENTRY}";\n{joined(later)}',
    }


def _check(modules: Mapping[str, _Module]) -> None:
    variables = [name for module in modules.values() for name in module.variables]
    for module in modules.values():
        if missing := [name for name in module.imports if name not in modules]:
            raise CannotBundle(f"{module.name} imports {missing[0]}, which is not there")
        if repeated := [name for name in module.variables if variables.count(name) > 1]:
            raise CannotBundle(f"{module.name} is not the only module to export let {repeated[0]}")
    try:
        TopologicalSorter({name: module.imports for name, module in modules.items()}).prepare()
    except CycleError as error:
        raise CannotBundle(f"these import each other: {', '.join(error.args[1])}") from None
