"""Score `next_listing_page`, each page with models that were not trained on its site."""

from statistics import fmean
from urllib.parse import unquote

from benchmarks.metadata import extract_labelled_pages
from benchmarks.tables import print_table


def normalize_label_url(url: str | None) -> str:
    return unquote((url or "").partition("#")[0])


def main() -> None:
    results: dict[str, list[bool]] = {"paged": [], "unpaged": []}
    pages = extract_labelled_pages(__doc__, ("pagination",), lambda s: s.label["kind"] in results)
    for sample, page in pages:
        # The set includes threads and articles, whose next page is `next_page`.
        actual = normalize_label_url(page.next_listing_page or page.next_page)
        expected = normalize_label_url(sample.label.get("next_page"))
        results[sample.label["kind"]].append(actual == expected)
    rows = {kind: {"correct": fmean(v), "pages": len(v)} for kind, v in results.items()}
    print_table("Next page", rows)


if __name__ == "__main__":
    main()
