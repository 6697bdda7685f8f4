"""Stage 6: classify the page as a whole."""

from dataclasses import dataclass, replace

from webtext_scrapy.core.classification.blocks import BlockClassification
from webtext_scrapy.core.layout.document import ParsedDocument
from webtext_scrapy.core.model.storage import Model
from webtext_scrapy.core.status import PageType

# The outputs of the type classifier. None is a site's template with no content.
PAGE_CLASSES = (*PageType, None)


@dataclass(frozen=True, slots=True)
class PageClassification:
    type_probabilities: dict[PageType, float]
    empty_probability: float
    # The probability that the content blocks are correct.
    confidence: float

    @property
    def page_type(self) -> PageType:
        return max(self.type_probabilities, key=self.type_probabilities.__getitem__)

    @property
    def listing_probability(self) -> float:
        return self.type_probabilities[PageType.LISTING]

    @property
    def is_confirmed_listing(self) -> bool:
        """Whether `assign_type` made it a listing. The classifier alone never reaches 1."""
        return self.listing_probability == 1

    def assign_type(self, page_type: PageType) -> PageClassification:
        """Return the classification of a page that is known to be of `page_type`."""
        probabilities = {item: float(item is page_type) for item in PageType}
        return replace(self, type_probabilities=probabilities, empty_probability=0)


def classify_page(
    document: ParsedDocument, blocks: BlockClassification, model: Model
) -> PageClassification:
    outputs = model.type_classifier.predict_probabilities(blocks.page_features)
    *values, empty_probability = outputs[:, 0].tolist()
    probabilities = dict(zip(PageType, values, strict=True))
    if document.overrides.body_mask is not None:
        return PageClassification(probabilities | {PageType.LISTING: 0}, 0, confidence=1)
    confidence = model.confidence_classifier.predict_probabilities(blocks.page_features).item()
    return PageClassification(probabilities, empty_probability, confidence)
