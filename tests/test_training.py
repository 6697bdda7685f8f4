"""Training, the gate and the metrics, on a small generated corpus with known labels."""

import gzip
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from benchmarks import metrics
from benchmarks.corpus import compute_corpus_hash, load_samples
from benchmarks.folds import (
    FOLD_COUNT,
    OutOfSampleModels,
    get_fold,
    get_metadata_fold_path,
    get_record_fold_path,
)
from tests.pages import BEES, FERRY, build_paragraphs, build_story, join_paragraphs
from webtext_scrapy.core.extractor import DocumentExtractor
from webtext_scrapy.core.metadata.ranking import DEFAULT_METADATA_MODEL_PATH
from webtext_scrapy.core.model.archive import load_parts
from webtext_scrapy.core.model.storage import Model
from webtext_scrapy.core.records.model import DEFAULT_RECORD_MODEL_PATH
from webtext_scrapy.core.source.preprocess import preprocess_html


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    directory = tmp_path_factory.mktemp("corpus")
    (directory / "news/pages").mkdir(parents=True)
    random, labels = Random(0), []
    for index in range(30):
        texts = [f"In {1900 + n}, {random.choice(BEES)}" for n in range(random.choice((0, 14)))]
        title = f"The ferry makes crossing {index}"
        text = join_paragraphs((*FERRY[:2], *texts, FERRY[2]))
        labels.append({"id": f"site{index}", "encoding": "utf-8", "text": text, "title": title})
        html = build_story(build_paragraphs(texts), title).encode()
        (directory / f"news/pages/site{index}.html.gz").write_bytes(gzip.compress(html))
    lines = "\n".join(map(json.dumps, labels))
    (directory / "news/labels.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    return directory


@pytest.fixture(scope="module")
def run_module(pytestconfig):
    return lambda *arguments: subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def model_directory(corpus, run_module, tmp_path_factory):
    pytest.importorskip("catboost", reason='training needs the "train" extra')
    directory = tmp_path_factory.mktemp("models")
    result = run_module("training", corpus, "--model", directory / "all.npz", "--folds", directory)
    assert result.returncode == 0, result.stderr
    for fold in range(FOLD_COUNT):
        shutil.copy(DEFAULT_RECORD_MODEL_PATH, get_record_fold_path(directory, fold))
        shutil.copy(DEFAULT_METADATA_MODEL_PATH, get_metadata_fold_path(directory, fold))
    return directory


def test_trained_model_extracts_article(model_directory):
    model = load_parts(Model, model_directory / "all.npz")
    page = DocumentExtractor(preprocess_html(build_story()), model=model).extract_page()
    assert (page.title, page.text) == ("The ferry returns", join_paragraphs(FERRY))


def test_accuracy_benchmark_scores_fold_models(corpus, model_directory, run_module):
    report = run_module("benchmarks.accuracy", corpus, "--folds", model_directory).stdout
    assert float(report.partition("| webtext-scrapy |")[2].split()[0]) > 0.95


@pytest.mark.parametrize(
    ("floor", "corpus_hash", "message"),
    [(0.9, None, ""), (1.01, None, "Below the floor: news"), (0.9, "0", "the floors are for 0")],
)
def test_gate_checks_floor_and_hash(
    corpus, model_directory, run_module, floor, corpus_hash, message
):
    path = model_directory / "gate.toml"
    corpus_hash = corpus_hash or compute_corpus_hash(corpus)
    path.write_text(f'corpus_hash = "{corpus_hash}"\n[floors]\nnews = {floor}')
    result = run_module("benchmarks.gate", corpus, "--folds", model_directory, "--floors", path)
    assert (result.returncode, message in result.stderr) == (bool(message), True)


def test_no_page_is_scored_by_model_trained_on_its_site(corpus):
    sample, models = load_samples(corpus)[0], OutOfSampleModels(corpus, None)
    assert models.extract_text(sample, build_story()) is None
    assert models.extract_text(
        replace(sample, site="new.example"), build_story()
    ) == join_paragraphs(FERRY)
    assert get_fold("sina") == get_fold("Sina.com.cn") < FOLD_COUNT


@pytest.mark.parametrize(
    ("labels", "text", "overlap"),
    [
        ({"text": "a b c d e"}, "A b, c d x", (1, 1, 1)),
        ({"text": "渡轮今天开航"}, "渡轮今天", (1, 0, 2)),
        ({"text": "a b c d", "title": "Ferry"}, "Ferry a b c d", (1, 0, 0)),
        ({"set_name": "wcxb", "text": "a a b"}, "b a c", (2, 1, 1)),
        (
            {"text": None, "expected_snippets": ("a b", "c"), "forbidden_snippets": ("d",)},
            "a\n b d",
            (1, 1, 1),
        ),
    ],
)
def test_score_text_uses_metric_of_set(corpus, labels, text, overlap):
    assert metrics.score_text(replace(load_samples(corpus)[0], **labels), text) == overlap
