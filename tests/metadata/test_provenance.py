"""`source_name` and `document_number`."""

import pytest

from tests.annotated_pages import PARAGRAPHS, build_annotated_page


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("2025-03-17 来源：岚溪日报 作者：芮一帆", "岚溪日报"),
        ("信息来源：市水务局发布时间：2025-03-17", "市水务局"),
        ('<span>來源：</span><a href="/">《嵐溪晚報》</a><span>字號</span>', "嵐溪晚報"),
        ("（来源：岚溪网-《岚溪日报》）", "岚溪网-《岚溪日报》"),
        ("<table><tr><td>来源：<td>市水务局</table>", "市水务局"),
        ("17 March 2025 | Source: Harbour News Agency | Print", "Harbour News Agency"),
        ("Источник: Речной вестник", "Речной вестник"),
        ("来源： 作者：芮一帆", None),
        ("<span>来源：</span><span>浏览次数：12</span>", None),
        ("来源：未知", None),
        ("图片来源：岚溪图库", None),
        ("Image source: Harbour Photos", None),
        ("<figure><figcaption>Source: Harbour Photos</figcaption></figure>", None),
    ],
)
def test_displayed_source_name(html, expected):
    assert build_annotated_page(below=f"<div>{html}</div>").source_name == expected


def test_declared_source_name():
    head = '<meta name="ContentSource" content="市水务局">'
    assert build_annotated_page(head=head).source_name == "市水务局"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"below": "<p>岚政发〔2025〕12号</p>"}, "岚政发〔2025〕12号"),
        ({"below": "<p>（岚溪市人民政府令第87号）</p>"}, "岚溪市人民政府令第87号"),
        ({"body": f"<p>岚水[<b>2025</b>]3号</p>{PARAGRAPHS}"}, "岚水[2025]3号"),
        ({"below": "<p>發文字號：府水字第1140012345號 附件：無</p>"}, "府水字第1140012345號"),
        (
            {"above": "<table><tr><td>文　　号：<td>岚政办函〔2025〕4号</table>"},
            "岚政办函〔2025〕4号",
        ),
        ({"below": "<p>Document number: 2025-04417</p>"}, "2025-04417"),
        ({"above": "<table><tr><td>文号：<td><td>发布日期：2025-03-17</table>"}, None),
        ({"body": f"<p>根据岚政发〔2019〕7号文件，现通知如下。</p>{PARAGRAPHS}"}, None),
        ({"body": f"<p>根据岚政发〔2019〕7号</p>{PARAGRAPHS}"}, None),
    ],
    ids=str,
)
def test_document_number(parts, expected):
    assert build_annotated_page(**parts).document_number == expected
