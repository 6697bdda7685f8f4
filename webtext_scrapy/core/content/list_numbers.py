"""The numbers of an ordered list, as the HTML standard defines them."""

import re
from string import ascii_lowercase

from webtext_scrapy.core.dom.parser import Element

_INTEGER = re.compile(r"\s*([+-]?[0-9]{1,8})(?![0-9])")
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([a-z-]+)")
_NUMBERINGS = {
    "none": "",
    "disc": "",
    **dict.fromkeys(("1", "decimal"), "1"),
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "a"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "A"),
    **dict.fromkeys(("i", "lower-roman"), "i"),
    **dict.fromkeys(("I", "upper-roman"), "I"),
}
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_UNITS_TO_TENS = str.maketrans("ivx", "xlc")


def get_numbering(element: Element) -> str:
    """Return the `ListBlock.numbering` of the list `element`."""
    if element.tag != "ol":
        return ""
    style = _LIST_STYLE.search(element.get("style", ""))
    return _NUMBERINGS.get(style[1] if style else element.get("type", "1"), "1")


def compute_item_numbers(element: Element) -> dict[Element, int]:
    """Return the number of each <li> child of the <ol> `element`."""
    items = [*element.iterchildren("li")]
    step = 1 if element.get("reversed") is None else -1
    number = _read_integer(element, "start", 1 if step > 0 else len(items)) - step
    return {item: (number := _read_integer(item, "value", number + step)) for item in items}


def format_item_number(number: int, numbering: str) -> str:
    """Return `number` in the notation `numbering`, or in decimal if it is out of that range."""
    if numbering in ("a", "A") and 0 < number <= len(ascii_lowercase):
        text = ascii_lowercase[number - 1]
    elif numbering in ("i", "I") and 0 < number < 100:
        text = _ROMAN_UNITS[number // 10].translate(_UNITS_TO_TENS) + _ROMAN_UNITS[number % 10]
    else:
        return str(number)
    return text.upper() if numbering.isupper() else text


def _read_integer(element: Element, name: str, default: int) -> int:
    match = _INTEGER.match(element.get(name, ""))
    return int(match[1]) if match else default
