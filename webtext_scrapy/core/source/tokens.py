"""Regular expressions for the tokens of HTML, as the standard's tokenizer delimits them.

Every quantifier is possessive, and a token that is not closed extends to the end of the input, so
matching takes linear time.
"""

# libxml2 takes quadratic time in the number of one tag's attributes, so a tag keeps only this many.
MAX_ATTRIBUTE_COUNT = 256

_SPACE = rb"[\t\n\f\r ]"
# Follows a complete tag name.
NAME_END = rb"(?![^\t\n\f\r />])"
TAG_NAME = rb"[a-zA-Z][^\t\n\f\r />]*+"
ATTRIBUTE = (
    rb"[\t\n\f\r /]*+[^\t\n\f\r />][^\t\n\f\r />=]*+"
    rb"""(?:%s*+=%s*+(?:"[^"]*+"?+|'[^']*+'?+|[^\t\n\f\r >]*+))?+""" % (_SPACE, _SPACE)
)
ATTRIBUTES = rb"(?:%s){0,%d}+" % (ATTRIBUTE, MAX_ATTRIBUTE_COUNT)
TAG_CLOSE = rb"[\t\n\f\r /]*+(?:>|\Z)"
# The rest of a tag after its name: in its usual form, which is faster to match, and in any form.
SIMPLE_TAG_REST = rb'(?:[ \n\t]++[a-zA-Z0-9:-]++="[^"]*+"){0,%d}+[ /]*+>' % MAX_ATTRIBUTE_COUNT
TAG_REST = rb"(?>%s|%s%s)" % (SIMPLE_TAG_REST, ATTRIBUTES, TAG_CLOSE)
# Includes doctypes and processing instructions, which end at the first ">".
COMMENT = rb"<!--(?:-?>|(?:[^-]++|-(?!-!?>))*+(?:--!?>)?+)|<(?:[!?]|/(?![a-zA-Z]))[^>]*+>?+"
# The elements other than <script> whose content is text, not markup.
RAW_TEXT_TAGS = (b"style", b"title", b"textarea", b"iframe", b"xmp", b"noembed", b"noframes")

_SCRIPT_NAME = rb"(?i:script)[\t\n\f\r />]"
_ESCAPED_TEXT = rb"[^<-]++|-(?!->)"
_NO_END_TAG = rb"<(?!/%s)" % _SCRIPT_NAME
# After "<!--", a <script> that the script writes takes the next </script> as its own.
_NESTED_SCRIPT = rb"<%s(?:%s|%s)*+(?:</%s)?+" % (
    _SCRIPT_NAME,
    _ESCAPED_TEXT,
    _NO_END_TAG,
    _SCRIPT_NAME,
)
SCRIPT_TEXT = rb"(?:[^<]++|<!(?=--)(?:%s|%s|%s)*+|%s)*+" % (
    _ESCAPED_TEXT,
    _NESTED_SCRIPT,
    _NO_END_TAG,
    _NO_END_TAG,
)


def build_raw_text_pattern(name: bytes) -> bytes:
    """Return the pattern of the text up to the end tag of the element `name`."""
    return rb"(?:[^<]++|<(?!/(?i:%s)[\t\n\f\r />]))*+" % name
