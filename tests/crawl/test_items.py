import copy
import dataclasses
import pickle

import attrs
import pydantic
import pytest
import scrapy
from hypothesis import given
from hypothesis import strategies as st
from itemadapter import ItemAdapter

from tests.crawl.project import AttrsItem, DataclassItem, PydanticItem, ScrapyItem
from webtext_scrapy.crawl.items import copy_with_fields


class ItemWithFieldTable(scrapy.Item):
    fields = {"label": scrapy.Field()}  # noqa: RUF012


@dataclasses.dataclass
class CountingDataclass:
    label: str
    initialized: int = 0

    def __post_init__(self):
        self.initialized += 1


@attrs.define
class ConvertingAttrs:
    label: str = attrs.field(converter=lambda label: f"<{label}>")


class AliasedPydantic(pydantic.BaseModel, populate_by_name=True):
    label: str = pydantic.Field(alias="Label")
    _secret: str = "private"


CLASSES = [
    *(dict, ScrapyItem, DataclassItem, AttrsItem, PydanticItem),
    *(ItemWithFieldTable, CountingDataclass, ConvertingAttrs, AliasedPydantic),
]
VALUES = st.dictionaries(
    st.sampled_from(["title", "body_text", "authors"]), st.none() | st.text() | st.lists(st.text())
)


@pytest.mark.parametrize("cls", CLASSES)
@given(values=VALUES)
def test_copy_has_fields_and_original_is_unchanged(cls, values):
    item = cls(label="news")
    before = ItemAdapter(item).asdict()
    result = copy_with_fields(item, values)
    assert isinstance(result, cls)
    assert type(result).__name__ == cls.__name__
    for equivalent in (result, copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert ItemAdapter(equivalent).asdict() == before | values
    assert ItemAdapter(item).asdict() == before
    assert "body_text" not in ItemAdapter(cls(label="other")).field_names()


def test_copy_supports_item_library_functions():
    values = {"body_text": "text"}
    assert (
        dataclasses.replace(copy_with_fields(DataclassItem("a"), values), label="b").body_text
        == "text"
    )
    assert attrs.evolve(copy_with_fields(AttrsItem("a"), values), label="b").body_text == "text"
    assert copy_with_fields(PydanticItem(label="a"), values).model_dump() == {"label": "a"} | values
    assert dict(copy_with_fields(ScrapyItem(label="a"), values).copy()) == {"label": "a"} | values


@pytest.mark.parametrize("name", ["body-text", "class", "正文"])
@pytest.mark.parametrize("cls", [dict, ScrapyItem])
def test_mapping_accepts_any_field_name(cls, name):
    assert copy_with_fields(cls(label="a"), {name: "text"})[name] == "text"
