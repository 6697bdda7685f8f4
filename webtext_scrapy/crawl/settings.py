"""Read and validate the WEBTEXT_* settings."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Self

from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import load_object

from webtext_scrapy.core.fields import FIELDS
from webtext_scrapy.core.rules import Rules
from webtext_scrapy.core.source.preprocess import MAX_SIZE_BYTES

DEFAULT_FIELDS = {"text": "body_text", "title": "title"}
# Every setting, with a valid value for its error message.
EXAMPLE_VALUES: dict[str, object] = {
    "WEBTEXT_ENABLED": True,
    "WEBTEXT_FIELDS": DEFAULT_FIELDS,
    "WEBTEXT_JOIN_PAGES": 10,
    "WEBTEXT_MAX_SIZE": MAX_SIZE_BYTES,
    "WEBTEXT_RULES": {"example.com": {"body": "div.story", "title": "h1", "drop": [".share"]}},
    "WEBTEXT_STATE": "state.sqlite",
    "WEBTEXT_WORKERS": 4,
}


class SettingError(ValueError):
    """The crawl cannot start with these settings. The message says what to write."""


@dataclass(frozen=True, slots=True)
class Options:
    fields: Mapping[str, str]  # Page attribute to item field
    max_joined_pages: int
    max_size: int
    rules: Rules | None
    state_path: Path | None
    worker_count: int

    @property
    def title_field(self) -> str:
        return self.fields.get("title", "title")

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        """Raise `NotConfigured` if the add-on is disabled, `SettingError` on a bad value."""
        with _convert_errors("WEBTEXT_ENABLED"):
            if not settings.getbool("WEBTEXT_ENABLED", True):
                raise NotConfigured
        _reject_unknown_names(settings)
        return cls(
            fields=_read_fields(settings),
            max_joined_pages=_read_integer(settings, "WEBTEXT_JOIN_PAGES", default=1, minimum=1),
            max_size=_read_integer(settings, "WEBTEXT_MAX_SIZE", default=MAX_SIZE_BYTES, minimum=1),
            rules=_read_rules(settings),
            state_path=_read_state_path(settings),
            worker_count=_read_integer(settings, "WEBTEXT_WORKERS", default=0, minimum=0),
        )


def require_component(settings: BaseSettings, name: str, cls: type) -> None:
    paths = build_component_list(settings.get_component_priority_dict_with_base(name))
    if not any(cls in getattr(load_object(path), "__mro__", ()) for path in paths):
        raise SettingError(
            f"WebtextPipeline needs {cls.__name__} in {name}. Remove the add-on's components from "
            f'your settings and write ADDONS = {{"webtext_scrapy.Addon": 500}}'
        )


@contextmanager
def _convert_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise SettingError(
            f"{name} is not valid: {str(error).rstrip('.')}. "
            f"Write, for example, {name} = {EXAMPLE_VALUES[name]!r}"
        ) from None


def _reject_unknown_names(settings: BaseSettings) -> None:
    for name in map(str, settings):
        if name.startswith("WEBTEXT_") and name not in EXAMPLE_VALUES:
            [closest_name] = get_close_matches(name, EXAMPLE_VALUES, n=1, cutoff=0)
            hint = f"Did you mean {closest_name}? The settings are {', '.join(EXAMPLE_VALUES)}."
            raise SettingError(f"{name} is not a setting. {hint}")


def _read_integer(settings: BaseSettings, name: str, *, default: int, minimum: int) -> int:
    value = str(settings.get(name, default))
    with _convert_errors(name):
        if not value.isdecimal() or int(value) < minimum:
            raise ValueError(f"{value!r} is not an integer of {minimum} or more")
    return int(value)


def _read_fields(settings: BaseSettings) -> dict[str, str]:
    with _convert_errors("WEBTEXT_FIELDS"):
        value = settings.getdictorlist("WEBTEXT_FIELDS", DEFAULT_FIELDS)
        if isinstance(value, list):
            value = {str(name).strip(): str(name).strip() for name in value}
        if not value:
            raise ValueError("it names no attribute")
        for attribute, field in value.items():
            if attribute not in FIELDS:
                raise ValueError(f"{attribute!r} is not one of {', '.join(FIELDS)}")
            if not field or not isinstance(field, str):
                raise ValueError(f"{field!r} is not a field name")
        if len(set(value.values())) < len(value):
            raise ValueError("two attributes map to the same field")
    return value


def _read_state_path(settings: BaseSettings) -> Path | None:
    with _convert_errors("WEBTEXT_STATE"):
        value = settings.get("WEBTEXT_STATE")
        return Path(value).expanduser() if value else None


def _read_rules(settings: BaseSettings) -> Rules | None:
    with _convert_errors("WEBTEXT_RULES"):
        value = settings.getdictorlist("WEBTEXT_RULES")
        if isinstance(value, list):
            raise ValueError("it is not a dict of domains")
        return Rules(value) if value else None
