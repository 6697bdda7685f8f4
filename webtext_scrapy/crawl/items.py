"""Copy an item of any supported type with more fields, declared by its class or not."""

import copy
import dataclasses
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from typing import Any

import attrs
from itemadapter import ItemAdapter
from itemadapter.adapter import DataclassAdapter, PydanticAdapter
from scrapy import Field, Item

from webtext_scrapy.crawl.compat import detach_item_values

# More item classes than a project declares; the bound is for classes created at run time.
MAX_CACHED_CLASSES = 512


def is_filled(value: object) -> bool:
    if isinstance(value, str | bytes | list | tuple | dict | set):
        return bool(value)
    return value is not None


def copy_with_fields(item: Any, values: Mapping[str, object]) -> Any:
    """Return a copy of `item` with `values`. The spider may reuse `item` for another page.

    If the class lacks a field, the copy is of a subclass with the same name that declares it.
    """
    if isinstance(item, dict):
        result = copy.copy(item)
        result.update(values)
        return result
    declared_names = ItemAdapter(item).field_names()
    missing_names = tuple(name for name in values if name not in declared_names)
    base: Any = type(item)
    cls = _get_extended_class(base, missing_names) if missing_names else base
    if PydanticAdapter.is_item(item):
        result = item.model_copy(update=values)
        object.__setattr__(result, "__class__", cls)
        return result
    result = _clone_item(item, cls)
    if isinstance(item, Item):
        detach_item_values(result)
        result.update(values)
    else:
        _set_attributes(result, values)
    return result


def _clone_item(item: object, cls: Any) -> Any:
    """Copy the item into an instance of `cls`, without running __init__ a second time."""
    clone = cls.__new__(cls)
    state: Any = object.__getstate__(item)
    for attributes in state if isinstance(state, tuple) else [state]:  # __dict__, then slots
        _set_attributes(clone, attributes or {})
    return clone


def _set_attributes(item: object, values: Mapping[str, object]) -> None:
    for name, value in values.items():
        object.__setattr__(item, name, value)  # frozen classes forbid setattr()


@lru_cache(MAX_CACHED_CLASSES)
def _get_extended_class(base: Any, names: tuple[str, ...]) -> Any:
    def reduce_item(self: object, protocol: int) -> tuple[Any, ...]:
        # Pickle finds a class by its name, which resolves to `base`.
        return _create_instance, (base, names), *base.__reduce_ex__(self, max(protocol, 2))[2:]

    cls = _create_subclass(base, names)
    cls.__module__, cls.__qualname__ = base.__module__, base.__qualname__
    cls.__reduce_ex__ = reduce_item
    return cls


def _create_instance(base: Any, names: tuple[str, ...]) -> Any:
    cls = _get_extended_class(base, names)
    return cls.__new__(cls)


def _create_subclass(base: Any, names: tuple[str, ...]) -> Any:
    if issubclass(base, Item):
        # Without a copy, Item's metaclass would add the new fields to `base.fields`.
        body = {"fields": copy.copy(base.fields)} | {name: Field() for name in names}
        return type(base.__name__, (base,), body)
    if DataclassAdapter.is_item_class(base):
        frozen = base.__dataclass_params__.frozen
        fields = [(name, Any, dataclasses.field(default=None)) for name in names]
        return dataclasses.make_dataclass(
            base.__name__, fields, bases=(base,), eq=False, frozen=frozen, kw_only=True
        )
    if attrs.has(base):
        attributes = {name: attrs.field(default=None, kw_only=True) for name in names}
        subclass = type(base.__name__, (base,), attributes)
        return attrs.define(subclass, eq=False, slots=False, getstate_setstate=True)
    if PydanticAdapter.is_item_class(base):
        create_model = import_module("pydantic").create_model  # the project's dependency, not ours
        return create_model(base.__name__, __base__=base, **dict.fromkeys(names, (Any, None)))
    raise TypeError(f"declare {', '.join(names)} in {base.__name__}")
