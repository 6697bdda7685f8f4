"""A paginated list of notices on a test site."""

from itertools import batched

from tests.crawl.harness import build_article, build_headline, find_article_names

PAGE_SIZE = 5
BLOCKED_PAGE = (
    "<html><title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>"
    "<p>Verify you are human by completing the action below. Enable JavaScript and cookies to "
    "continue.</p></html>"
)


class Portal:
    """Lists its notices newest first, after the pinned ones, which are on every page."""

    def __init__(self, site, notice_count, pinned_count=0):
        self.site = site
        self.url = site.url + self.get_page_path(1)
        self.pinned = [self._add_notice(f"pinned{number}") for number in range(pinned_count)]
        self.names = []
        self.publish_notices(notice_count)

    def publish_notices(self, count):
        """Add `count` notices, and return their names."""
        names = [self._add_notice(f"n{len(self.names) + number}x") for number in range(count)]
        self.names = names[::-1] + self.names
        pages = list(batched(self.names, PAGE_SIZE, strict=False))
        for number, page_names in enumerate(pages, 1):
            html = self._build_page([*self.pinned, *page_names], number, len(pages))
            self.site.add_route(self.get_page_path(number), html)
        return sorted(names)

    def get_page_path(self, number):
        return "/notices/list" + (f"?page={number}" if number > 1 else "")

    def pop_requested_paths(self):
        paths = [path for path in self.site.requested_paths if path != "/robots.txt"]
        self.site.requested_paths.clear()
        return sorted(paths)

    def _add_notice(self, name):
        self.site.add_route(f"/notices/{name}", build_article(name))
        return name

    def _build_page(self, names, number, page_count):
        rows = "".join(
            f"<li><a href=/notices/{name}>{build_headline(name)}</a> <span>2026-03-17</span></li>"
            for name in names
        )
        pager = " ".join(
            f"<b>{n}</b>" if n == number else f"<a href={self.get_page_path(n)}>{n}</a>"
            for n in range(1, page_count + 1)
        )
        if number < page_count:
            pager += f" <a rel=next href={self.get_page_path(number + 1)}>Next page</a>"
        return (
            "<!DOCTYPE html><html lang=en><title>Notices | The Post</title>"
            "<nav><a href=/sport>Sport</a></nav><h1>Notices</h1>"
            f"<ul class=list>{rows}</ul><div class=pages>{pager}</div></html>"
        )


def list_names(items):
    """Return the sorted names of the articles in `items`."""
    return sorted(name for item in items for name in find_article_names(item["body_text"]))
