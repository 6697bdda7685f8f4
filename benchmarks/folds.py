"""Split sites into folds, so that no page is scored by a model that was trained on its site."""

from pathlib import Path
from zlib import crc32

from benchmarks.corpus import TRAINING_SETS, Sample, load_samples
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.metadata.ranking import load_metadata_model
from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.storage import Model, get_default_model
from webtext_scrapy.core.records.model import load_record_model
from webtext_scrapy.core.source.preprocess import preprocess_html

FOLD_COUNT = 5


def normalize_site(site: str) -> str:
    """The sets write one site as "sina", "sina.com" or "sina.com.cn"."""
    return site.lower().partition(".")[0]


def get_fold(site: str) -> int:
    return crc32(normalize_site(site).encode()) % FOLD_COUNT


def get_record_fold_path(fold_directory: Path, fold: int) -> Path:
    return fold_directory / f"records-{fold}.npz"


def get_metadata_fold_path(fold_directory: Path, fold: int) -> Path:
    return fold_directory / f"metadata-{fold}.npz"


class OutOfSampleModels:
    """The shipped model for sites that it was not trained on, and a fold's model for the others."""

    def __init__(self, corpus_directory: Path, fold_directory: Path | None) -> None:
        has_training_sets = any((corpus_directory / name).is_dir() for name in TRAINING_SETS)
        samples = load_samples(corpus_directory, TRAINING_SETS) if has_training_sets else []
        self._training_sites = {normalize_site(sample.site) for sample in samples}
        self._fold_directory = fold_directory
        self._fold_models = [
            load_parts(Model, fold_directory / f"{fold}.npz")
            for fold in range(FOLD_COUNT)
            if fold_directory
        ]

    def get_model(self, sample: Sample) -> Model | None:
        """Return None if every available model was trained on the site of `sample`."""
        if normalize_site(sample.site) not in self._training_sites:
            return get_default_model()
        return self._fold_models[get_fold(sample.site)] if self._fold_models else None

    def create_extractor(self, sample: Sample, html: str) -> DocumentExtractor | None:
        model = self.get_model(sample)
        if model is None:
            return None
        record_model = metadata_model = None
        if self._fold_directory:  # Its rankers are also trained on the sites of other sets.
            path = get_metadata_fold_path(self._fold_directory, get_fold(sample.site))
            metadata_model = load_metadata_model(path)
        if self._fold_directory and model is not get_default_model():
            path = get_record_fold_path(self._fold_directory, get_fold(sample.site))
            record_model = load_record_model(path)
        source = preprocess_html(html)
        return DocumentExtractor(
            source,
            sample.url,
            model=model,
            record_model=record_model,
            metadata_model=metadata_model,
        )

    def extract_text(self, sample: Sample, html: str) -> str | None:
        extractor = self.create_extractor(sample, html)
        return extractor.extract_page().text if extractor else None
