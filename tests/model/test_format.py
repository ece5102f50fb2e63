import json
import shutil

import numpy as np
import pytest

from nplm_keyboard.model.format import read_model, write_model
from nplm_keyboard.model.weights import dequantise, quantise
from nplm_keyboard.system.errors import ModelError
from tests.helpers import ENGLISH_MODEL

FILES = [
    "model.json",
    "vocabulary.json",
    *(f"{n}.safetensors" for n in ("network", "ngram", "blend")),
]


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


def test_a_model_is_written_back_byte_for_byte(tiny_model, tmp_path):
    write_model(tmp_path, read_model(tiny_model))
    assert all((tmp_path / n).read_bytes() == (tiny_model / n).read_bytes() for n in FILES)


def test_a_full_disk_spares_the_model_that_is_there(folder, english_model):
    resource = pytest.importorskip("resource")
    before, limits = sorted(folder.iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    identity = read_model(folder).identity
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, limits[1]))  # its words fit, and no more
    try:
        with pytest.raises(OSError, match="too large"):
            write_model(folder, english_model)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (read_model(folder).identity, sorted(folder.iterdir())) == (identity, before)


def test_quantising_loses_under_half_a_step():
    vectors = np.random.default_rng(1).normal(size=(50, 16)).astype(np.float32)
    error = np.abs(dequantise(quantise({"words": vectors}))["words"] - vectors)
    assert (error.max(1) <= np.abs(vectors).max(1) / 253).all()


def test_a_ranker_that_lacks_a_tensor_is_refused(folder):
    model = read_model(folder)
    del model.ranker.tensors["middle.bias"]
    write_model(folder, model)
    with pytest.raises(ModelError, match=r"ranker\.middle\.bias is missing"):
        read_model(folder)


@pytest.mark.parametrize("name", FILES)
def test_a_cut_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(ModelError, match=f"damaged.*{name}"):
        read_model(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"Cannot read {name}"):
        read_model(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 3}, "has format 3"),
        ({"sizes": {}}, "should be"),
        ({"ranker_features": ["one"]}, "1 features"),
    ],
)
def test_a_manifest_that_does_not_fit(folder, change, cause):
    manifest = folder / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ModelError, match=cause):
        read_model(folder)


def test_english_takes_at_most_40_mb():
    assert sum(path.stat().st_size for path in ENGLISH_MODEL.iterdir()) <= 40_000_000
