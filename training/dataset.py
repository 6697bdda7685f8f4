"""Build all examples: the corpus pages, edited copies of them, and generated pages."""

from collections.abc import Sequence
from random import Random

from benchmarks.corpus import Sample
from training.augmentation import augment_example
from training.examples import Example, build_corpus_example
from training.synthetic.pages import generate_example
from training.synthetic.text import MIN_SENTENCE_COUNT, is_chinese, split_sentences
from training.transplantation import transplant_content
from webtext_scrapy.core.status import PageType

# The weight of a page. The small sets follow our definition of content, or are not in English.
SET_WEIGHTS = {
    "news": 3.0, "magic": 2.0, "snippets": 3.0, "wcxb": 1.8, "docs": 1.2, "harvest": 2.0,
    "lists": 1.5,
}  # fmt: skip
_AUGMENTED_WEIGHT, _GENERATED_WEIGHT = 0.5, 0.55
# For each unit of a fully labelled page's weight: its edited copies, and those with insertions.
_AUGMENTED_RATIO, _INSERTED_RATIO = 0.55, 0.45
# For each corpus page: the generated pages in Chinese, and as many in other languages.
_GENERATED_RATIO = 1.3
# For each article, and each listing with labelled entries: its copies of the other type.
_TRANSPLANT_RATIOS: dict[PageType | None, float] = {PageType.ARTICLE: 0.5, PageType.LISTING: 4}


def build_examples(samples: Sequence[Sample], random: Random) -> list[Example]:
    originals = [
        example
        for sample in samples
        if (example := build_corpus_example(sample, SET_WEIGHTS[sample.set_name]))
    ]
    derived = [
        augment_example(example, random, _AUGMENTED_WEIGHT, with_structures=with_structures)
        for example in originals
        if example.is_fully_labelled
        for with_structures, ratio in ((False, _AUGMENTED_RATIO), (True, _INSERTED_RATIO))
        for _ in range(int(ratio * example.weight + random.random()))
    ]
    texts = [s for s in samples if len(split_sentences(s.text or "")) >= MIN_SENTENCE_COUNT]
    for example in originals if texts else ():
        ratio = _TRANSPLANT_RATIOS.get(example.page_type, 0)
        if example.is_fully_labelled == (example.page_type is PageType.ARTICLE):
            for source in random.choices(texts, k=int(ratio + random.random())):
                weight = _AUGMENTED_WEIGHT
                derived.append(transplant_content(example, source.text or "", random, weight))
    for in_chinese in (True, False):
        if sources := [s for s in texts if is_chinese(s.text or "") == in_chinese]:
            weights = [SET_WEIGHTS[sample.set_name] for sample in sources]
            chosen = random.choices(sources, weights, k=round(_GENERATED_RATIO * len(samples)))
            derived += [generate_example(sample, random, _GENERATED_WEIGHT) for sample in chosen]
    return originals + [example for example in derived if example]
