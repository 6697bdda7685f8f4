"""Bit flags that describe each HTML tag."""

# Flags that descendants inherit.
LINK = 1 << 0
BOLD = 1 << 1
ITALIC = 1 << 2
SMALL = 1 << 3
CONTROL = 1 << 4
TIME = 1 << 5
CODE = 1 << 6
PRE = 1 << 7
HEADING = 1 << 8
PARAGRAPH = 1 << 9
ITEM = 1 << 10
CELL = 1 << 11
QUOTE = 1 << 12
FIGURE = 1 << 13
CAPTION = 1 << 14
NAV = 1 << 15
ASIDE = 1 << 16
HEADER = 1 << 17
FOOTER = 1 << 18
FORM = 1 << 19
ARTICLE = 1 << 20
MAIN = 1 << 21
FALLBACK = 1 << 22
# An <a> that leads to no other page has one of these flags in place of LINK.
FRAGMENT = 1 << 23
ATTACHMENT = 1 << 24
FEATURE_BIT_COUNT = 25
# The element's text is not rendered.
NON_RENDERED = 1 << 25
INHERITED_FLAGS = (1 << 26) - 1

# Flags of the element alone.
BLOCK = 1 << 26
BREAK = 1 << 27
IMAGE = 1 << 28
METADATA = 1 << 29

_TAGS_BY_FLAGS = {
    LINK: "a",
    BOLD: "b strong",
    ITALIC: "i em cite",
    SMALL: "small",
    CONTROL: "button select",
    TIME: "time",
    CODE: "code kbd samp tt",
    BLOCK: "html body head div section center address details summary hgroup hr caption "
    "ul ol dl menu dir table thead tbody tfoot tr",
    BLOCK | PRE: "pre listing xmp plaintext",
    BLOCK | HEADING: "h1 h2 h3 h4 h5 h6",
    BLOCK | PARAGRAPH: "p",
    BLOCK | ITEM: "li dt dd",
    BLOCK | CELL: "td th",
    BLOCK | QUOTE: "blockquote",
    BLOCK | FIGURE: "figure",
    BLOCK | CAPTION: "figcaption",
    BLOCK | NAV: "nav",
    BLOCK | ASIDE: "aside dialog marquee",
    BLOCK | HEADER: "header",
    BLOCK | FOOTER: "footer",
    BLOCK | FORM: "form fieldset legend",
    BLOCK | ARTICLE: "article",
    BLOCK | MAIN: "main",
    FALLBACK: "noscript object video audio canvas",
    BREAK: "br",
    IMAGE: "img",
    METADATA | NON_RENDERED: "meta link base title script",
    NON_RENDERED: "style template textarea iframe noframes noembed option datalist rt rp rtc "
    "annotation annotation-xml desc",
}
TAG_FLAGS = {tag: flags for flags, tags in _TAGS_BY_FLAGS.items() for tag in tags.split()}

# Normalization replaces each formula with this element, whose text is `$...$` or `$$...$$`.
FORMULA_TAG = "tex-formula"

_FILE_TYPES = "pdf doc docx xls xlsx ppt pptx wps et ofd odt ods odp rtf csv zip rar 7z"
FILE_EXTENSIONS = frozenset(_FILE_TYPES.split())
