"""Derive the next page from the pager scripts of the systems behind Chinese government portals."""

import re

from webtext_scrapy.core.dom.document import Dom

_NAME_AND_EXTENSION = rb"""\s*,\s*['"](?P<name>[\w-]+)['"]\s*,\s*['"](?P<extension>\w+)['"]"""
# createPageHTML(count, index, "index", "html") counts from 0. With a leading element id, from 1.
_PAGER_CALL = re.compile(
    rb"""createPage(?:HTML)?\(\s*(?P<id>['"][a-zA-Z][\w-]*['"]\s*,\s*)?"""
    rb"""['"]?(?P<count>\d{1,6})['"]?\s*,\s*['"]?(?P<index>\d{1,6})['"]?""" + _NAME_AND_EXTENSION
)
_PAGE_INDEX = re.compile(rb"var currentPage\s*=\s*(\d{1,6})")
_PAGE_COUNT = re.compile(rb"var countPage\s*=\s*(\d{1,6})")
_FILE_NAME = re.compile(rb"""["'](\w+)["']\s*\+\s*["']_["'][^\n]{0,60}?["']\.?(s?html?)\b""")
_MAX_SCRIPT_BYTES = 20_000


def find_scripted_next_page(dom: Dom) -> str | None:
    for _, script in dom.source.scripts:
        if len(script) > _MAX_SCRIPT_BYTES or b"Page" not in script:
            continue
        if call := _PAGER_CALL.search(script):
            index, count = int(call["index"]), int(call["count"]) + bool(call["id"])
            name, extension = call["name"], call["extension"]
        elif (
            (index_match := _PAGE_INDEX.search(script))
            and (count_match := _PAGE_COUNT.search(script))
            and (file_match := _FILE_NAME.search(script))
        ):
            index, count = int(index_match[1]), int(count_match[1])
            name, extension = file_match.groups()
        else:
            continue
        if index + 1 < count:
            return dom.urls.resolve_url(f"{name.decode()}_{index + 1}.{extension.decode()}")
    return None
