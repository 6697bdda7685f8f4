"""Parts for small pages that go through every stage."""

FERRY = (
    "After a winter in the yard, the ferry crossed the sound again on Monday, and it was full.",
    "The crew expects a busy summer, so the company has added two late crossings to its timetable.",
    "Fares stay as they were last year, though bicycles now travel free on every crossing.",
)
BEES = (
    "The school's three hives came through the frost, and the first bees flew at the weekend.",
    "Pupils will sell the honey at the autumn fair, and the money will pay for a fourth hive.",
    "A keeper from the next village comes on Fridays to teach them how to find the queen.",
)
MENU = '<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/sport">Sport</a></nav>'
FOOTER = "<footer><p>© Harbour News. All rights reserved.</p></footer>"


def build_paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def join_paragraphs(texts):
    return "\n\n".join(texts)


def build_page(body, head=""):
    return f"<html><head>{head}</head><body>{MENU}{body}{FOOTER}</body></html>"


def build_story(middle="", title="The ferry returns", head=""):
    """`middle` stands among the paragraphs of an article."""
    body = build_paragraphs(FERRY[:2]) + middle + build_paragraphs(FERRY[2:])
    head = f"<title>{title} | Harbour News</title>{head}"
    return build_page(f"<article><h1>{title}</h1><div>{body}</div></article>", head)
