"""Each formula comes out once, as LaTeX."""

import pytest

from tests.annotated_pages import build_annotated_page
from tests.render.round_trip import PARSER, assert_is_inert, assert_round_trip

MATHML = "<msup><mi>x</mi><mn>2</mn></msup>"
ANNOTATED_MATHML = (
    f'<semantics>{MATHML}<annotation encoding="application/x-tex">x^2</annotation></semantics>'
)
KATEX = (
    f'<span class="katex"><span class="katex-mathml"><math>{ANNOTATED_MATHML}</math></span>'
    '<span class="katex-html" aria-hidden="true"><span>x</span><span>2</span></span></span>'
)


@pytest.mark.parametrize(
    "markup",
    [
        KATEX,
        f"<math>{MATHML}</math>",
        f'<mjx-container><mjx-math aria-hidden="true">x2</mjx-math>'
        f"<mjx-assistive-mml><math>{MATHML}</math></mjx-assistive-mml></mjx-container>",
        '<span class="MathJax_Preview">x^2</span><span class="MathJax"><nobr>x2</nobr>'
        f'<math>{MATHML}</math></span><script type="math/tex">x^2</script>',
        r'<span><span style="display:none"><math alttext="{\displaystyle x^2}"></math></span>'
        '<img src="/1.svg" aria-hidden="true" alt="x^2"></span>',
        '<img class="latex" src="/1.png" alt="x^2">',
        '<img src="/latex.php?latex=x%5E2" alt="$x^2$">',
        '<span data-latex="x^2"></span>',
        '<span class="math inline">x^2</span>',
        r"\(x^2\)",
        "$x^2$",
    ],
)
def test_inline_formula(markup):
    page = build_annotated_page(f"<p>Let {markup} be small.</p>")
    assert page.text == page.markdown == "Let $x^2$ be small."
    assert page.html == '<p>Let <span class="math">$x^2$</span> be small.</p>'
    assert page.images == ()


@pytest.mark.parametrize(
    "markup",
    [
        f'<span class="katex-display">{KATEX}</span>',
        f'<math display="block">{MATHML}</math>',
        '<script type="math/tex; mode=display">% <![CDATA[\nx^2 %]]></script>',
        '<div class="math">\\[x^2\\]</div>',
        '<p></p><div data-math="x^2"></div>',
        "$$x^2$$",
        "<br>$$<br>x^2<br>$$<br>",
        r"\[ x^2 \]",
    ],
)
def test_display_formula_has_its_own_line(markup):
    page = build_annotated_page(f"<p>Intro</p><div>Let {markup} be small.</div>")
    assert page.text == page.markdown == "Intro\n\nLet\n\n$$x^2$$\n\nbe small."
    assert_round_trip(page)


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        (
            "<mfrac><mi>α</mi><mrow><mn>2</mn><mi>π</mi><mi>r</mi></mrow></mfrac>",
            r"\frac{\alpha}{2\pi r}",
        ),
        (
            "<mroot><mi>x</mi><mn>3</mn></mroot><mo>≤</mo><msqrt><mi>y</mi></msqrt>",
            r"\sqrt[3]{x}\le\sqrt{y}",
        ),
        (
            "<munderover><mo>∑</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mi>n</mi></munderover>",
            r"\sum_{i=1}^n",
        ),
        ("<mi>sin</mi><mo>&#x2061;</mo><mover><mi>x</mi><mo>^</mo></mover>", r"\sin\hat{x}"),
        ("<mn>5</mn><mo>%</mo><mtext> of $3</mtext>", r"5\%\text{ of \$3}"),
        ("<mfenced><mi>a</mi><mi>b</mi></mfenced>", "(a,b)"),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr><mtr><mtd><mn>3</mn></mtd></mtr></mtable>",
            r"\begin{matrix}1 & 2 \\ 3\end{matrix}",
        ),
    ],
)
def test_mathml_is_converted_to_latex(mathml, tex):
    assert build_annotated_page(f"<p>So <math>{mathml}</math></p>").markdown == f"So ${tex}$"


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $6.",
        "From $5-$10, or US$20/AU$30.",
        "Pay 5$ or 6$ now.",
        "Rated $$ or $$$ by guests, and $$ by us.",
        "Set $HOME/$USER and ${a}${b}.",
        "售价$5，会员价$ 4。",
        r"Match \(group one\) and \[some words\].",
    ],
)
def test_text_with_delimiter_characters_stays_text(text):
    page = build_annotated_page(f"<p>{text}</p>")
    assert page.text == text
    assert "math" not in page.html
    assert_round_trip(page)


def test_prices_are_not_escaped():
    assert build_annotated_page("<p>$5 and $6</p>").markdown == "$5 and $6"


def test_code_has_no_formulas():
    assert "math" not in build_annotated_page(r"<p>Use <code>$x^2$</code></p><pre>\(a\)</pre>").html


@pytest.mark.parametrize(
    "tex",
    [
        "<img src=x onerror=y>",
        "<b>",
        "[a](javascript:b)",
        "<javascript:a>",
        "<!-- a",
        "a`b",
        "a$ <i>",
    ],
)
def test_formula_cannot_inject_markup(tex):
    page = build_annotated_page(
        f'<p>A <script type="math/tex">{tex}</script> <code>&lt;u&gt;</code> --&gt;</p>'
    )
    html = PARSER.render(page.markdown)
    assert_is_inert(html)
    assert html.count("<") == len(["<p>", "<code>", "</code>", "</p>"])


def test_pipe_in_formula_does_not_split_the_cell():
    page = build_annotated_page("<table><tr><th>a<th>b<tr><td>$|x|$<td>c</table>")
    assert "<td>$|x|$</td>" in PARSER.render(page.markdown)
