"""Random text, class names and site templates for generated pages."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from html import escape
from random import Random
from string import ascii_lowercase

# Marks the anchor of each labelled record. The features never read it.
LABEL_ATTRIBUTE = "data-record"

_SENTENCE = re.compile(r"[^\n.!?。！？]{12,250}[.!?。！？]")
_HAN = re.compile("[\u4e00-\u9fff]")
_CLASS_NAMES = {
    "list": "list news-list newsList posts items list_con archive results ul1 box grid wp_list",
    "item": "item post entry card list-item news_li media row teaser views-row cols",
    "title": "title entry-title tit headline name subject bt heading",
    "date": "date time meta published sj riqi post-date timestamp fr",
    "summary": "summary excerpt desc intro text content zy",
    "category": "category tag label cat type",
    "main": "main content right container primary col-md-9 main_r wrap",
    "sidebar": "sidebar left side widget col-md-3 aside hot box related",
    "menu": "nav menu navbar top header links subnav",
    "footer": "footer foot bottom links copyright",
    "thread": "posts thread postlist messages replies answers topic discussion",
    "post": "post message reply answer l_post floor topic-post comment plhin box",
    "body": "content postbody message-body t_f cooked text post-text d_post_content prose bd md",
    "author": "author username user poster name authi creator nick",
    "profile": "postprofile userinfo user-card pls left details",
    "signature": "signature sign sig user-signature",
    "controls": "actions buttons tools post-menu footer ops",
    "comments": "comments comment-list commentlist cmt-list responses discussion",
    "comment": "comment comment-item cmt media response",
}
_PHRASES = {
    "more": ("Read more|Details|Continue reading|View", "阅读全文|[详细]|查看更多"),
    "file": ("PDF|Download|Opinion|View", "下载|查看|附件"),
    "control": ("Reply|Quote|Share|Report|Like|Top", "回复|引用|举报|点赞|只看该作者|收藏"),
    "statistic": ("Posts:|Reputation|Likes|Views", "帖子|积分|主题|浏览"),
    "joined": ("Joined:|Member since", "注册时间|最后登录"),
    "posted": ("Posted|on|»|answered|", "发表于|发布时间：|"),
}
_DATE_FORMATS = (
    "%B %d, %Y|%m/%d/%Y|%d.%m.%Y %H:%M|%d %b %Y|%Y-%m-%d|%a %b %d, %Y %I:%M %p|%H hours ago",
    "%Y-%m-%d|[%Y-%m-%d]|%Y/%m/%d|%m-%d|%Y年%m月%d日|%Y-%m-%d %H:%M|%Y.%m.%d|%d天前",
)
_URL_FORMATS = (
    "/{section}/{number}.html", "/{section}/2021/03/{slug}/", "./202103/t20210317_{number}.html",
    "/show.aspx?id={number}", "https://www.example.com/{slug}", "/info/1021/{number}.htm",
    "/files/{number}.pdf", "/{section}/{slug}-{number}", "/art/2021/3/17/art_12_{number}.html",
    "thread-{number}-1-1.html", "index.php?m=content&a=show&id={number}",
)  # fmt: skip


def split_sentences(text: str) -> list[str]:
    return [escape(sentence.strip()) for sentence in _SENTENCE.findall(text)]


class Site:
    """The vocabulary and the conventions of one generated site."""

    def __init__(self, sentences: list[str], random: Random) -> None:
        self.random, self._sentences = random, sentences
        self.is_chinese = bool(_HAN.search(sentences[0]))
        self._separator = "" if self.is_chinese else " "
        self._date_format = random.choice(_DATE_FORMATS[self.is_chinese].split("|"))
        self._url_format = random.choice(_URL_FORMATS)
        self._user_path = random.choice(("/u/", "/members/", "/space-uid-", "/p?id=", "/"))
        semantic_ratio, opaque_ratio = random.choice((0, 0.5, 0.9, 1)), random.choice((0, 0.6, 1))
        self._classes = {
            role: random.choice(names.split())
            if self.sample_bernoulli(semantic_ratio)
            else self.generate_token() * self.sample_bernoulli(opaque_ratio)
            for role, names in _CLASS_NAMES.items()
        }
        self._phrases = {
            name: random.choice(texts[self.is_chinese].split("|"))
            for name, texts in _PHRASES.items()
        }

    def sample_bernoulli(self, probability: float) -> bool:
        return self.random.random() < probability

    def generate_repeated(self, generate: Callable[[], str], min_count: int, max_count: int) -> str:
        return "".join(generate() for _ in range(self.random.randint(min_count, max_count)))

    def generate_token(self) -> str:
        return "".join(self.random.choices(ascii_lowercase, k=self.random.randint(4, 9)))

    def generate_number(self) -> str:
        return str(self.random.randrange(10 ** self.random.randint(1, 4)))

    def generate_prose(self, max_sentences: int = 3) -> str:
        count = self.random.randint(1, max_sentences)
        return self._separator.join(self.random.choices(self._sentences, k=count))

    def generate_words(self, min_count: int = 4, max_count: int = 12) -> str:
        text = " ".join(self.random.choices(self._sentences, k=4))
        words = re.findall(r"\w\w" if self.is_chinese else r"\w+", text)
        count = self.random.randint(min_count, max_count)
        start = self.random.randint(0, max(0, len(words) - count))
        return self._separator.join(words[start : start + count]).capitalize()

    def generate_date(self) -> str:
        moment = datetime(2008, 1, 1) + timedelta(minutes=self.random.randrange(9_000_000))
        return moment.strftime(self._date_format)

    def generate_url(self) -> str:
        slug = "-".join(self.generate_token() for _ in range(5))
        return self._url_format.format(
            section="news", slug=slug, number=self.random.getrandbits(20)
        )

    def generate_user_link(self, name: str) -> str:
        return f'<a href="{self._user_path}{name}">{name}</a>'

    def generate_controls(self) -> str:
        labels = _PHRASES["control"][self.is_chinese].split("|")[: len(self._url_format) % 4 + 1]
        links = (f'<a href="/do?p={self.generate_number()}">{label}</a> ' for label in labels)
        return self.wrap_element("div", "controls", "".join(links))

    def get_phrase(self, name: str) -> str:
        return self._phrases[name]

    def wrap_element(self, tag: str, role: str, content: str, attributes: str = "") -> str:
        """Return `content` in a `tag` element that has this site's class for `role`."""
        class_attribute = f' class="{self._classes[role]}"' if self._classes[role] else ""
        return f"<{tag}{class_attribute} {attributes}>{content}</{tag}>"

    def build_page(self, main: str) -> str:
        """Surround `main` with menus and side lists, which are the negative examples."""
        choose = self.random.choice
        title = f"<{(tag := choose(('h1', 'h1', 'h2', 'div')))}>{self.generate_words(1, 8)}</{tag}>"
        columns = [
            self.wrap_element(
                choose(("div", "div", "main")), "main", title + main + self._generate_pager()
            ),
            self.wrap_element(
                choose(("div", "div", "aside")),
                "sidebar",
                self.generate_repeated(self.generate_side_list, 0, 3),
            ),
        ]
        self.random.shuffle(columns)
        header = self.wrap_element("div", "menu", self.generate_repeated(self._generate_menu, 1, 3))
        footer = self.generate_repeated(self._generate_menu, 0, 3) + f"<p>{self.generate_prose(2)}"
        footer = self.wrap_element("div", "footer", footer)
        return f"<body>{header}<div>{''.join(columns)}</div>{footer}"

    def _generate_menu(self) -> str:
        url_format = self.random.choice(("/{}/", "/{}/index.html", "http://www.{}.example/"))
        max_words = self.random.choice((2, 2, 4))

        def generate_item() -> str:
            url = url_format.format(self.generate_token())
            return f'<li><a href="{url}">{self.generate_words(1, max_words)}</a></li>'

        return f"<ul>{self.generate_repeated(generate_item, 3, self.random.choice((8, 30)))}</ul>"

    def generate_side_list(self) -> str:
        has_dates = self.sample_bernoulli(0.2)

        def generate_item() -> str:
            date = f"<span>{self.generate_date()}</span>" * has_dates
            return f'<li><a href="{self.generate_url()}">{self.generate_words(3, 9)}</a>{date}</li>'

        items = f"<ul>{self.generate_repeated(generate_item, 3, 10)}</ul>"
        items = self._generate_menu() if self.sample_bernoulli(0.5) else items
        return f"<div><h3>{self.generate_words(1, 2)}</h3>{items}</div>"

    def _generate_pager(self) -> str:
        pages = range(2, self.random.randint(0, 10))
        return f"<div>{' '.join(f'<a href=?page={page}>{page}</a>' for page in pages)}</div>"
