"""Code keeps its lines, indentation and language, and loses its controls."""

import pytest

from tests.annotated_pages import build_annotated_page

LINES = ("if a:", "    b(1)", "", "c()")
CODE = "\n".join(LINES)
GUTTER = "1\n2\n3\n4"


def repeat_for_lines(template):
    return "".join(template.format(line, number) for number, line in enumerate(LINES, 1))


MARKUPS = {
    "div per line in pre": f"<pre>{repeat_for_lines('<div>{}</div>')}</pre>",
    "item per line in pre": f"<pre><ol>{repeat_for_lines('<li>{}</li>')}</ol></pre>",
    "code per line": f"<pre>{repeat_for_lines('<code>{}</code>')}</pre>",
    "span per line": f"<pre><code>{repeat_for_lines('<span class=line>{}</span>')}</code></pre>",
    "table in pre": "<pre><code><table>"
    + repeat_for_lines("<tr><td class=hljs-ln-numbers></td><td>{}</td></tr>")
    + "</table></code></pre>",
    "div per line": f"<div class=fragment>{repeat_for_lines('<div class=line>{}</div>\n')}</div>",
    "editor": f"<div class=cm-content>{repeat_for_lines('<div class=cm-line>{}<br></div>')}</div>",
    "pre per line": "<div class=CodeMirror-code>"
    + repeat_for_lines("<div><div class=gutter>{1}</div><pre class=CodeMirror-line>{0}</pre></div>")
    + "</div>",
    "named row per line": "<table class=highlight>"
    + repeat_for_lines("<tr><td class=blob-num></td><td class=blob-code>{}</td></tr>")
    + "</table>",
    "numbered row per line": "<table>"
    + repeat_for_lines("<tr><td>{1}</td><td><code>{0}</code></td></tr>")
    + "</table>",
    "gutter cell": f"<table><tr><td><pre>{GUTTER}</pre></td><td><pre>{CODE}</pre></table>",
    "gutter sibling": f"<div><pre class=line-numbers>{GUTTER}</pre><pre>{CODE}</pre></div>",
    "inline numbers": f"<pre>{repeat_for_lines('<span class=linenos>{1} </span>{0}\n')}</pre>",
    "unselectable numbers": "<pre>"
    + repeat_for_lines('<span style="user-select: none">{1}</span>{0}\n')
    + "</pre>",
    "numbered class": f'<pre class="linenos line-numbers">{CODE}</pre>',
    "inline style": f'<div style="white-space: pre">{CODE}</div>',
    "style sheet": "<style>.x{white-space:pre-wrap;font-family:monospace}</style>"
    f"<div class=x>{CODE}</div>",
    "utility classes": f'<div class="font-mono whitespace-pre">{CODE}</div>',
    "standalone code": f"<div><code>{CODE}</code></div>",
    "code with breaks": f"<p><code>{'<br>\n'.join(LINES).replace('  ', '&nbsp;' * 2)}</code></p>",
    "button inside": f"<pre><button>Copy</button><code>{CODE}</code></pre>",
    "toolbar": f"<div><div><span class=copy-btn>复制</span></div><pre>{CODE}</pre></div>",
    "tooltip": f"<pre>{CODE}<span role=tooltip>def c() -> None</span></pre>",
}


@pytest.mark.parametrize("name", MARKUPS)
def test_code_block_is_verbatim(name):
    page = build_annotated_page(f"<p>Run:</p>{MARKUPS[name]}")
    assert page.text == f"Run:\n\n{CODE}"
    assert page.markdown == f"Run:\n\n```\n{CODE}\n```"


@pytest.mark.parametrize(
    ("markup", "language"),
    [
        ('<pre><code class="hljs language-C++">a</code></pre>', "c++"),
        ('<pre class="rust rust-example-rendered">a</pre>', "rust"),
        ('<pre data-language="toml">a</pre>', "toml"),
        ('<pre class="brush: js; gutter: false">a</pre>', "js"),
        ('<div class="highlight-default"><pre>a</pre></div>', ""),
        ('<div><code class="language-go">a<br>b</code></div>', "go"),
    ],
)
def test_code_language(markup, language):
    assert build_annotated_page(markup).markdown.startswith(f"```{language}\n")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<pre><span class=mi>1</span> a\n<span class=mi>2</span> b</pre>", "1 a\n2 b"),
        ("<pre>1\n2</pre><pre>a\nb</pre>", "1\n2\n\na\nb"),
        (
            "<table><tr><th>No.<th>Name<tr><td>1<td><code>A</code><tr><td>2<td><code>B</code></table>",
            "No.\tName\n1\tA\n2\tB",
        ),
        ("<p><code>wrapped\n  inline</code></p>", "wrapped inline"),
        ("<div class=poem><div class=line>a  b</div><div class=line>c</div></div>", "a b\n\nc"),
    ],
)
def test_similar_markup_is_unchanged(markup, text):
    assert build_annotated_page(markup).text == text
