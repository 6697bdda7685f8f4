"""The model file, and the meaning of the features that it names."""

import numpy as np
import pytest

from tests.pages import BEES, FERRY, build_page, build_story
from webtext_scrapy import extract
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.features.blocks import compute_block_features
from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.schema import ModelMismatchError
from webtext_scrapy.core.model.storage import DEFAULT_MODEL_PATH, Model, get_default_model
from webtext_scrapy.core.source.preprocess import preprocess_html

PROBES = {
    "is_centered": '<p align="center">Probe</p>',
    "bold_ratio": "<p><b>Probe</b></p>",
    "link_ratio": '<p><a href="/a">Probe</a></p>',
    "is_hidden": '<div style="display:none"><p>Probe</p></div>',
    "is_boilerplate": '<div class="sidebar">Probe</div>',
    "heading_rank": "<h2>Probe</h2>",
    "title_overlap": "<p>Probe the quay wall today</p>",
    "description_overlap": "<p>Probe: tides run high</p>",
    "preceding_image_count": '<img src="a.png"><p>Probe</p>',
    "tag_ratio_pre": "<pre>Probe</pre>",
    "tag_ratio_item": "<ul><li>Probe</li></ul>",
    "tag_ratio_cell": "<table><tr><td>Probe</td></tr></table>",
}
HEAD = '<meta name="description" content="Probe: tides run high">'


@pytest.mark.parametrize("name", PROBES)
def test_feature_responds_only_to_its_markup(name):
    source = preprocess_html(build_story(PROBES[name], "Probe the quay wall today", HEAD))
    stages = DocumentExtractor(source).run_stages().stages
    weights = get_default_model().ngram_weights
    matrix = compute_block_features(stages.document, stages.location, weights)
    block = stages.document.dom.nodes.block_texts.index(FERRY[1]) + 1
    values = dict(zip(matrix.names, matrix.values[:, block], strict=True))
    assert [key for key in PROBES if values[key] > 0.6] == [name]


def write_changed_model(path, key, change):
    with np.load(DEFAULT_MODEL_PATH) as file:
        arrays = dict(file)
    np.savez(path, **arrays | {key: change(arrays[key])})
    return path


@pytest.mark.parametrize(
    "part",
    [
        "title_ranker", "title_classifier", "block_classifier", "context_classifier",
        "type_classifier", "confidence_classifier",
    ],
)  # fmt: skip
def test_model_with_other_features_is_rejected(part, tmp_path):
    path = write_changed_model(tmp_path / "model.npz", f"{part}.names", lambda names: names[::-1])
    with pytest.raises(ModelMismatchError, match="feature 0 is"):
        DocumentExtractor(
            preprocess_html(build_story()), model=load_parts(Model, path)
        ).extract_page()


def test_model_with_other_hash_parameters_is_rejected(tmp_path):
    path = write_changed_model(tmp_path / "model.npz", "header.hash_bits", lambda bits: bits + 1)
    with pytest.raises(ModelMismatchError, match="hash_bits=17"):
        load_parts(Model, path)


def test_confidence_is_lower_for_ambiguous_page():
    texts = (*FERRY, *BEES)
    columns = "".join(
        f'<{tag} class="c{index}"><b>{text[:12]}</b><p>{text}</p><a href="/">More</a></{tag}>'
        for index, (tag, text) in enumerate(zip(("div", "aside", "form") * 2, texts, strict=True))
    )
    ambiguous = extract(build_page(columns))
    assert ambiguous.text
    assert ambiguous.confidence < 0.8 < extract(build_story()).confidence < 1


def test_model_file_is_small():
    assert DEFAULT_MODEL_PATH.stat().st_size < 3_000_000
