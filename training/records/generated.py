"""Generate listings, threads and commented articles in varied markup."""

from itertools import batched

from training.records.markup import LABEL_ATTRIBUTE, Site

_ENTRY_TEMPLATES = (
    ("ul", "li", "{link}{date}"),
    ("ul", "li", "{date}{category}{link}"),
    ("ul", "li", "{category}{link}{date}"),
    ("ul", "li", "<a {target}>{title}{date}</a>"),
    ("ul", "li", "<a {target}><div>{date}</div><div><h3>{text}</h3>{summary}</div></a>"),
    ("div", "div", "{image}<div><h3>{link}</h3>{summary}<div>{author}{date}{more}</div></div>"),
    ("div", "article", "<header>{category}<h2>{link}</h2>{date}{author}</header>{summary}{more}"),
    ("div", "div", "<div>{link}</div><div>{category}{date}</div>"),
    ("div", "div", "<h4>{text}</h4>{date}{summary}<a {target}>{more_text}</a>"),
    ("table", "tr", "<td>{number}</td><td>{link}</td><td>{category}</td><td>{date}</td>"),
    ("table", "tr", "<td>{date}</td><td><a {target}>{number}-{number}</a></td><td>{text}</td>"),
    ("table", "tr", "<td>{text}</td><td>{date}</td><td><a {target}>{file}</a></td>"),
    ("table", "tr", "<th>{category}{link}</th><td>{author}{date}</td><td>{number}</td>"),
    ("div", "table", "<tr><td>·</td><td>{link}</td><td>{date}</td></tr>"),
    ("dl", "", "<dt>{link}</dt><dd>{date}{summary}</dd>"),
    ("div", "", "<h3>{link}</h3>{date}{summary}"),
    ("div", "", "{link} {date}<br>"),
)
_POST_TEMPLATES = (
    ("div", "div", "{profile}<div><div>{date}{controls}</div>{body}{signature}</div>"),
    ("div", "article", "<div>{author}{date}</div>{body}{controls}"),
    ("div", "div", "<div>{number}</div><div>{body}{controls}<div>{date}{author}</div></div>"),
    ("div", "table", "<tr><td>{profile}</td><td>{date}{body}{signature}</td></tr>"),
    ("ol", "li", "<div>{profile}</div><div>{body}{signature}<div>{date}{controls}</div></div>"),
    ("table", "", "<tr><td>{author}{date}</td></tr><tr><td>{body}{controls}</td></tr>"),
    ("dl", "", "<dt>{author}{date}</dt><dd>{body}</dd>"),
    ("div", "div", "<div>{author}{date}</div>{bare_text}"),
    ("ul", "li", "<div>{author}{date}</div>{body}{controls}{replies}"),
    ("div", "div", "<div><div>{author}{date}</div>{body}{controls}</div>{replies}"),
)
_MAX_REPLY_DEPTH = 4


def generate_listing(site: Site) -> str:
    container, tag, template = site.random.choice(_ENTRY_TEMPLATES)
    omitted_fields = [
        name
        for name, probability in (
            ("date", 0.2), ("category", 0.6), ("author", 0.5), ("more", 0.5), ("summary", 0.2)
        )
        if site.sample_bernoulli(probability)
    ]  # fmt: skip
    categories = [site.generate_words(1, 2) for _ in range(4)]
    has_title_attribute, max_sentences = site.sample_bernoulli(0.3), site.random.choice((1, 2, 6))

    def generate_entry() -> str:
        url, text = site.generate_url(), site.generate_words()
        target = f'href="{url}" {LABEL_ATTRIBUTE}' + f' title="{text}"' * has_title_attribute
        category = site.random.randrange(len(categories))
        fields = {
            "target": target,
            "text": text,
            "title": site.wrap_element("span", "title", text),
            "link": site.wrap_element("a", "title", text, target),
            "date": site.wrap_element("span", "date", site.generate_date()),
            "category": site.wrap_element(
                "a", "category", categories[category], f"href=/c/{category}/"
            ),
            "summary": site.wrap_element("p", "summary", site.generate_prose(max_sentences)),
            "image": f'<a href="{url}"><img src="a.jpg"></a>',
            "author": site.generate_user_link(site.generate_token()),
            "more": f'<a href="{url}">{site.get_phrase("more")}</a>',
            "more_text": site.get_phrase("more"),
            "file": site.get_phrase("file"),
            "number": site.generate_number(),
        }
        content = template.format_map(fields | dict.fromkeys(omitted_fields, ""))
        return site.wrap_element(tag, "item", content) if tag else content

    count = site.random.choice((1, 2, 3, 5, 8, 10, 10, 12, 15, 20, 20, 30, 60))
    section_size = site.random.choice((count, count, count, 3, 5))
    sections = batched((generate_entry() for _ in range(count)), section_size, strict=False)
    return site.build_page(
        "".join(site.wrap_element(container, "list", "".join(s)) for s in sections)
    )


def generate_thread(site: Site) -> str:
    return site.build_page(_generate_posts(site, "thread", "post"))


def generate_article(site: Site) -> str:
    """Most have comments, and all have sections that repeat as posts do."""

    def generate_section() -> str:
        paragraphs = site.generate_repeated(lambda: f"<p>{site.generate_prose()}</p>", 1, 4)
        return f"<section><h2>{site.generate_words(2, 6)}</h2><div>{paragraphs}</div></section>"

    byline = f"<p>{site.generate_user_link(site.generate_token())} {site.generate_date()}</p>"
    body = site.wrap_element("div", "summary", site.generate_repeated(generate_section, 1, 6))
    comments = _generate_posts(site, "comments", "comment") * site.sample_bernoulli(0.7)
    related_links = site.generate_repeated(site.generate_side_list, 0, 1)
    return site.build_page(byline + body + related_links + comments)


def generate_live_blog(site: Site) -> str:
    container, tag = site.random.choice((("div", "article"), ("div", "div"), ("ul", "li")))
    time_tag, has_controls = site.random.choice(("time", "span", "div")), site.sample_bernoulli(0.5)
    heading_ratio = site.random.choice((0, 0.5, 1))

    def generate_update() -> str:
        time = f"{site.random.randrange(24):02}:{site.random.randrange(60):02}"
        heading = f"<h3>{site.generate_words(3, 8)}</h3>" * site.sample_bernoulli(heading_ratio)
        body = site.generate_repeated(lambda: f"<p>{site.generate_prose(2)}</p>", 1, 3)
        content = site.wrap_element(time_tag, "date", time) + heading
        content += site.wrap_element("div", "body", body, LABEL_ATTRIBUTE)
        return site.wrap_element(tag, "item", content + site.generate_controls() * has_controls)

    updates = site.wrap_element(container, "list", site.generate_repeated(generate_update, 3, 15))
    return site.build_page(f"<p>{site.generate_date()}</p><p>{site.generate_prose()}</p>{updates}")


def _generate_posts(site: Site, container_role: str, role: str) -> str:
    container, tag, template = site.random.choice(_POST_TEMPLATES)
    names = [site.generate_token() for _ in range(site.random.randint(2, 12))]
    signatures = {name: site.generate_prose(1) * site.sample_bernoulli(0.4) for name in names}
    has_links, has_paragraphs, has_signatures = map(site.sample_bernoulli, (0.7, 0.5, 0.5))
    reply_ratio = site.random.choice((0.2, 0.4, 0.7)) * ("replies" in template)
    max_paragraphs = site.random.choice((1, 2, 5))

    def generate_paragraph() -> str:
        text = site.generate_words(1, 6) if site.sample_bernoulli(0.25) else site.generate_prose()
        return f"<p>{text}</p>" if has_paragraphs else f"{text}<br>"

    def generate_post(depth: int = 0) -> str:
        name = site.random.choice(names)
        author = site.wrap_element(
            "span", "author", site.generate_user_link(name) if has_links else name
        )
        details = (
            f"<div>{site.get_phrase('statistic')} {site.generate_number()}</div>"
            f"<div>{site.get_phrase('joined')} {site.generate_date()}</div>"
        )
        quote = f"<blockquote>{site.generate_prose()}</blockquote>" * site.sample_bernoulli(0.15)
        body = quote + site.generate_repeated(generate_paragraph, 1, max_paragraphs)
        has_replies = depth < _MAX_REPLY_DEPTH and site.sample_bernoulli(reply_ratio)
        replies = site.generate_repeated(
            lambda: generate_post(depth + 1), has_replies, 2 * has_replies
        )
        content = template.format(
            author=author,
            profile=site.wrap_element("div", "profile", author + details),
            date=site.wrap_element(
                "span", "date", f" {site.get_phrase('posted')} {site.generate_date()}"
            ),
            body=site.wrap_element("div", "body", body, LABEL_ATTRIBUTE),
            bare_text=site.generate_prose(),
            signature=site.wrap_element("div", "signature", signatures[name] * has_signatures),
            controls=site.generate_controls(),
            number=site.generate_number(),
            replies=f"<{container}>{replies}</{container}>",
        )
        # Without a body element, the record itself is the anchor.
        attributes = LABEL_ATTRIBUTE * ("bare_text" in template)
        return site.wrap_element(tag, role, content, attributes) if tag else content

    posts = site.generate_repeated(
        generate_post, 2, site.random.choice((3, 8, 25 if reply_ratio < 0.5 else 2))
    )
    return site.wrap_element(container, container_role, posts)
