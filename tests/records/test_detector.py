"""Properties of every candidate group, on random trees."""

from itertools import pairwise
from random import Random

import pytest

from webtext_scrapy.core.dom.document import parse_html
from webtext_scrapy.core.layout.document import analyze_layout
from webtext_scrapy.core.records.bodies import PostGroup
from webtext_scrapy.core.records.candidates import find_body_groups, find_link_groups
from webtext_scrapy.core.records.dates import read_entry_dates
from webtext_scrapy.core.records.detector import RecordDetector
from webtext_scrapy.core.records.posts import build_posts
from webtext_scrapy.core.records.record_list import RecordList
from webtext_scrapy.core.records.titles import read_titles
from webtext_scrapy.core.source.preprocess import preprocess_html

TAGS = ["div", "div", "ul", "li", "p", "span", "table", "tr", "td", "dt", "dd", "h3", "b", "time"]
LEAVES = [
    "2024-03-05 10:00", "13/04/2024", "17", "Some words here.", "Reply", "<br>", "<img src=a.png>",
    "<a href=/1>A title...</a>", "<a href=/u/x>name</a>", "<a href=/2><img src=b.png></a>",
]  # fmt: skip


def generate_tree(random, depth):
    if not depth or random.random() < 0.2:
        return random.choice(LEAVES)
    tag, name = random.choice(TAGS), random.choice(["", "post", "comment", "content", "date"])
    children = "".join(generate_tree(random, depth - 1) for _ in range(random.randint(1, 3)))
    return f'<{tag} class="{name}">{children}</{tag}>' * random.choice([1, 1, 2])


def create_detector(html):
    return RecordDetector(analyze_layout(parse_html(preprocess_html(html))))


@pytest.mark.parametrize("seed", range(30))
def test_records_are_disjoint_and_contain_their_anchors(seed):
    random = Random(seed)
    markers = create_detector(f"<p>Text</p>{generate_tree(random, 4)}<a href=/3>End</a>").markers
    for groups in (find_link_groups(markers), find_body_groups(markers)):
        for selection in map(groups.get_slice, range(len(groups.sizes))):
            records = RecordList.from_group(
                markers, groups.anchors[selection], groups.roots[selection]
            )
            assert all(left.stop <= right.start for left, right in pairwise(records.ranges))
            for texts, anchor in zip(records.ranges, records.anchor_ranges, strict=True):
                assert texts.start <= anchor.start < anchor.stop <= texts.stop
            links = [markers.links.elements[0]] * records.count
            assert len(read_titles(records, links)) == records.count
            assert len(read_entry_dates(records, [""] * records.count)) == records.count
            assert all(post.text for post in build_posts(PostGroup.from_records(records)))


@pytest.mark.parametrize("html", ["<p>x", "<a href=/a>x</a>", "<div>" * 5000 + "x"], ids=len)
def test_page_without_repetition_has_no_group(html):
    detector = create_detector(html)
    assert detector.link_list is None
    assert detector.body_groups.select_group() is None
