"""Large menus are detached before indexing, and stay readable."""

import pytest

from tests.annotated_pages import parse_document
from tests.pages import build_story

LINKS = "".join(f'<li><a href="/{index}">Item {index}</a></li>' for index in range(12))


@pytest.mark.parametrize("template", ["<nav>{}</nav>", '<ul class="menu">{}</ul>'])
def test_menu_is_detached_and_readable(template):
    dom = parse_document(build_story(template.format(LINKS))).dom
    assert "Item 3" not in dom.nodes.block_texts
    [menu] = dom.menus
    assert len(menu.element.findall(".//a")) == 12


@pytest.mark.parametrize(
    "template", ['<nav class="pagination">{}</nav>', "<ul>{}</ul>", "<nav><h1>Title</h1>{}</nav>"]
)
def test_pager_list_and_content_stay_attached(template):
    dom = parse_document(build_story(template.format(LINKS))).dom
    assert "Item 3" in dom.nodes.block_texts
    assert dom.menus == ()
