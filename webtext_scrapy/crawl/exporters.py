"""CSV and XML exporters that write the add-on's fields safely, and other fields as Scrapy does."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import IO, Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, CsvItemExporter, XmlItemExporter

from webtext_scrapy.crawl.settings import Options

# A spreadsheet runs a cell that starts with one of these. East Asian versions accept wide forms.
FORMULA_PREFIXES = tuple("=+-@＝＋－＠")


class _AddonFieldExporter(BaseItemExporter):
    """Applies `convert_value` to the serialized value of each of `addon_fields`."""

    def __init__(self, *args: Any, addon_fields: Collection[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        renamed = self.fields_to_export if isinstance(self.fields_to_export, Mapping) else {}
        self._output_names = {renamed.get(name, name) for name in addon_fields}

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **kwargs: Any) -> Self:
        fields = Options.from_settings(crawler.settings).fields
        return cls(file, addon_fields=fields.values(), **kwargs)

    def get_serialized_fields(self, *args: Any, **kwargs: Any) -> Iterator[tuple[str, Any]]:
        for name, value in super().get_serialized_fields(*args, **kwargs):
            yield name, self.convert_value(value) if name in self._output_names else value

    def convert_value(self, value: Any) -> Any:
        raise NotImplementedError


class CsvExporter(_AddonFieldExporter, CsvItemExporter):
    """Writes records as JSON, and prefixes a cell that looks like a formula with an apostrophe."""

    def convert_value(self, value: Any) -> Any:
        if isinstance(value, list | dict):
            return json.dumps(value, ensure_ascii=False, default=str)
        if isinstance(value, str) and value.lstrip().startswith(FORMULA_PREFIXES):
            return f"'{value}"
        return value


class XmlExporter(_AddonFieldExporter, XmlItemExporter):
    """Writes `None` as an empty element, and booleans as XML Schema spells them."""

    def convert_value(self, value: Any) -> Any:
        match value:
            case None:
                return ""
            case bool():
                return str(value).lower()
            case list():
                return list(map(self.convert_value, value))
            case dict():
                return {name: self.convert_value(member) for name, member in value.items()}
        return value
