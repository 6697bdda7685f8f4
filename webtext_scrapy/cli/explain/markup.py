"""Render HTML from template strings, escaping every interpolated value."""

import re
from html import escape
from string.templatelib import Interpolation, Template

# A terminal at the end of a pipe obeys control characters, and UTF-8 cannot encode surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def render_template(value: object) -> str:
    """Keep the markup of templates, concatenate lists, and escape any other value."""
    match value:
        case Template():
            return "".join(
                part if isinstance(part, str) else render_template(part) for part in value
            )
        case Interpolation(format_spec=spec):
            return render_template(format(value.value, spec) if spec else value.value)
        case list():
            return "".join(map(render_template, value))
    return escape(_UNPRINTABLE.sub("\ufffd", str(value)))
