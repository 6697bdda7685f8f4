"""Read the object, array and string literals of JavaScript source, and skip all other syntax."""

import re
from dataclasses import dataclass, field
from typing import Any

_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
_TOKEN = re.compile(
    rf"(?P<comment>//[^\n]*+|/\*.*?(?:\*/|\Z))|(?:(?P<string>{_STRING})|(?P<name>[\w$.]++))"
    r"(?P<operator>\s*+(?::|=(?![=>])))?|(?P<bracket>[\[{(,;)}\]])",
    re.DOTALL,
)
_MAX_DEPTH = 200
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_CONTROL_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "", "f": "", "\n": ""}
# Nuxt 2 moves repeated values to the arguments of a function that it calls at once.
_PARAMETERS = re.compile(r"\(function\(([\w$,]++)\)\{")


class _Identifier(str):
    """A name or number, as distinct from a string literal."""

    __slots__ = ()


@dataclass(slots=True)
class _Group:
    """The content of one pair of brackets."""

    values: list[Any] = field(default_factory=list)
    properties: dict[str, Any] = field(default_factory=dict)
    key: str | None = None
    has_value: bool = False

    def add_value(self, value: Any) -> None:
        owner, _, name = (self.key or "").rpartition(".")
        if owner:  # Statements such as `a.title = "..."` build one object.
            properties = self.properties.setdefault(f"{owner}.", {})
            if isinstance(properties, dict):
                properties[name] = value
        elif self.key is not None:
            self.properties[name] = value
        elif not (self.has_value and isinstance(value, _Identifier)):
            self.values.append(value)
        self.key, self.has_value = None, True


def parse_literals(source: str) -> list[Any]:
    """Return nested dictionaries and lists. Any other expression is None."""
    stack, groups = [_Group()], []
    for token in _TOKEN.finditer(source):
        string, name, bracket = token.group("string", "name", "bracket")
        if string or name:
            value = _decode_string(string[1:-1]) if string else _Identifier(name)
            if token["operator"]:
                stack[-1].key = value
            else:
                stack[-1].add_value(value)
        elif bracket in ("[", "{", "("):
            if len(stack) > _MAX_DEPTH:
                break
            stack.append(_Group())
        elif bracket in (",", ";"):
            stack[-1].key, stack[-1].has_value = None, False
        elif bracket and len(stack) > 1:
            group = stack.pop()
            groups.append(group)
            if group.properties and group.values:
                group.values.append(group.properties)
            stack[-1].add_value(group.values or group.properties)
    _resolve_identifiers(source, [*groups, *stack])
    return [[group.values, group.properties] for group in stack]


def _resolve_identifiers(source: str, groups: list[_Group]) -> None:
    parameters = match[1].split(",") if (match := _PARAMETERS.search(source)) else []
    calls = (group.values for group in reversed(groups) if len(group.values) == len(parameters))
    # Of the lists with that length, the arguments are the last that has a string.
    arguments = next((values for values in calls if str in map(type, values)), [])
    scope = {
        name: value
        for name, value in zip(parameters, arguments, strict=False)
        if type(value) is not _Identifier
    }

    def resolve_value(value: Any) -> Any:
        return scope.get(value) if isinstance(value, _Identifier) else value

    for group in groups:
        group.values[:] = map(resolve_value, group.values)
        assigned_objects = (value for key, value in group.properties.items() if key.endswith("."))
        for properties in (*assigned_objects, group.properties):
            if isinstance(properties, dict):
                properties.update({key: resolve_value(value) for key, value in properties.items()})


def _decode_string(text: str) -> str:
    if "\\" not in text:
        return text
    # The round trip joins surrogate pairs.
    text = _ESCAPE.sub(_decode_escape, text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _decode_escape(match: re.Match[str]) -> str:
    digits = match[1] or match[2]
    return chr(int(digits, 16)) if digits else _CONTROL_ESCAPES.get(match[3], match[3])
