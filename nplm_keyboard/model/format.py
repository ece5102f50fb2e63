"""Reading, checking and writing a model's folder. docs/model-format.md describes it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from nplm_keyboard.model.architectures import Architecture, Design
from nplm_keyboard.model.packed import Packed, SortedPacked
from nplm_keyboard.model.tensor_file import (
    Contents,
    drop_pages,
    map_file,
    pack_tensors,
    read_file,
    view_tensors,
)
from nplm_keyboard.model.units import Unit
from nplm_keyboard.model.vocabulary import Lexicon, Vocabulary
from nplm_keyboard.model.weights import Weights, pack_network, unpack_network
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.bundled import MODELS
from nplm_keyboard.system.errors import ModelError, reason
from nplm_keyboard.system.translation import tr
from nplm_keyboard.text.language import Language, read_language

FORMAT_VERSION = 2
MANIFEST = "model.json"
_WORDS = "vocabulary.json"
_NETWORK = "network.safetensors"
_NGRAM = "ngram.safetensors"
_BLEND = "blend.safetensors"
_RANKER = "ranker."
_RANKER_TENSORS = (
    "direct.weight",
    *(f"{layer}.{part}" for layer in ("entry", "middle", "exit") for part in ("weight", "bias")),
)
CHECKPOINT = "checkpoint.safetensors"
LOSS_PLOT = "loss.png"
#: What training writes into a folder, beside its checkpoint.
MODEL_FILES = (MANIFEST, _WORDS, _NETWORK, _NGRAM, _BLEND, LOSS_PLOT)

Losses = dict[str, float]  # nats a token, by source of probability


class TrainingRecord(Struct, frozen=True):
    recipe: dict[str, Any]
    tokens: int
    losses: dict[str, Losses] = {}  # by held-out split
    had_validation_files: bool = False  # so that none of the corpus was held out


class _Version(Struct):
    format_version: int


class Manifest(Struct, frozen=True):
    format_version: int
    architecture: Architecture
    sizes: dict[str, Any]
    training: TrainingRecord
    checksums: dict[str, int]  # CRC-32 of each other file
    unit: Unit = Unit.WORD
    #: What the ranker's inputs are. Version 1 did not name them, so its ranker is of no use.
    ranker_features: tuple[str, ...] = ()

    @property
    def identity(self) -> str:
        return "".join(f"{self.checksums.get(name, 0):08x}" for name in (_WORDS, _NETWORK))


class _Words(Struct):
    words: list[str]
    also_lower: list[str]
    lexicon: list[str]
    lexicon_weights: list[int]


@dataclass(frozen=True)
class RankerWeights:
    features: tuple[str, ...]
    tensors: dict[str, Floats]


@dataclass(frozen=True)
class Model:
    vocabulary: Vocabulary
    lexicon: Lexicon
    unit: Unit
    design: Design
    network: Weights
    ngram: dict[str, NDArray[Any]]
    ngram_shares: Floats  # its weight in the mixture, for each length of context found
    training: TrainingRecord
    language: Language
    ranker: RankerWeights | None = None
    #: (pairs, 2): the ids of words that the language's two varieties spell differently.
    variants: NDArray[np.int32] = field(default_factory=lambda: np.empty((0, 2), np.int32))
    #: Tells this model from any other. Empty until it has been written and read back.
    identity: str = ""

    def rest(self) -> None:
        """Give back the memory of its mapped files. They are read again as they are needed."""
        drop_pages(self.network["words"])
        drop_pages(self.ngram["1.frequencies"])


def _pack_blend(model: Model) -> bytes:
    ranker = model.ranker.tensors if model.ranker else {}
    tensors = {_RANKER + name: tensor for name, tensor in ranker.items()}
    return pack_tensors(tensors | {"ngram_share": model.ngram_shares, "variants": model.variants})


def _tensor(blend: dict[str, NDArray[Any]], name: str) -> NDArray[Any]:
    if name not in blend:
        raise ValueError(f"the tensor {name} is missing")
    return blend[name]


def _ranker(manifest: Manifest, blend: dict[str, NDArray[Any]]) -> RankerWeights | None:
    if not (features := manifest.ranker_features):
        return None
    tensors = {name: _tensor(blend, _RANKER + name) for name in _RANKER_TENSORS}
    if (inputs := tensors["entry.weight"].shape[1]) != len(features):
        raise ValueError(f"the ranker has {inputs} inputs but {len(features)} features are named")
    return RankerWeights(features, tensors)


def write_model(folder: Path, model: Model) -> None:
    vocabulary, lexicon, design = model.vocabulary, model.lexicon, model.design
    words = _Words(
        vocabulary.words,
        sorted(vocabulary.also_lower),
        [*lexicon.spellings],
        lexicon.weights.tolist(),
    )
    files = {
        _WORDS: msgspec.json.encode(words),
        _NETWORK: pack_network(model.network),
        _NGRAM: pack_tensors(model.ngram),
        _BLEND: _pack_blend(model),
    }
    checksums = {name: crc32(data) for name, data in files.items()}
    manifest = Manifest(
        FORMAT_VERSION,
        design.architecture,
        design.sizes,
        model.training,
        checksums,
        model.unit,
        model.ranker.features if model.ranker else (),
    )
    # The manifest goes last: a folder that has one is complete.
    files[MANIFEST] = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    folder.mkdir(parents=True, exist_ok=True)
    # All are written before any takes its place, so that a full disk spares the model there.
    staged = {name: folder / f".{name}.new" for name in files}
    try:
        for name, data in files.items():
            write_atomically(staged[name], data)
        for name, path in staged.items():
            path.replace(folder / name)
    finally:
        for path in staged.values():
            path.unlink(missing_ok=True)


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    if not folder.is_dir():
        raise ModelError(tr("There is no model folder at {0}.", folder))
    try:
        yield
    except (ValueError, msgspec.DecodeError) as error:
        raise ModelError(
            tr(
                "The model in {0} is damaged ({1}); install or train it again.",
                folder,
                reason(error),
            )
        ) from error


def model_identity(folder: Path) -> str:
    with _reading(folder):
        return _read_manifest(folder).identity


def model_bytes(folder: Path) -> int:
    return sum((folder / name).stat().st_size for name in MODEL_FILES if name != LOSS_PLOT)


def read_keys(folder: Path) -> list[SortedPacked]:
    """Those of its vocabulary, and those of its lexicon."""
    with _reading(folder):
        words = msgspec.json.decode(_checked(folder, _read_manifest(folder), _WORDS), type=_Words)
    return [Packed(spellings).lowered() for spellings in (words.words, words.lexicon)]


def read_ranker(folder: Path) -> RankerWeights | None:
    with _reading(folder):
        manifest = _read_manifest(folder)
        return _ranker(manifest, view_tensors(_checked(folder, manifest, _BLEND)))


def read_model(folder: Path) -> Model:
    with _reading(folder):
        manifest = _read_manifest(folder)
        checked = partial(_checked, folder, manifest)
        words = msgspec.json.decode(checked(_WORDS), type=_Words)
        vocabulary = Vocabulary(words.words, words.also_lower)
        design = msgspec.convert(manifest.sizes | {"architecture": manifest.architecture}, Design)
        blend = view_tensors(checked(_BLEND))
        model = Model(
            vocabulary,
            Lexicon(words.lexicon, words.lexicon_weights),
            manifest.unit,
            design,
            unpack_network(checked(_NETWORK), design, len(vocabulary)),
            view_tensors(checked(_NGRAM)),
            _tensor(blend, "ngram_share"),
            manifest.training,
            read_language(folder),
            _ranker(manifest, blend),
            identity=manifest.identity,
        )
        return replace(model, variants=blend.get("variants", model.variants))


def _checked(folder: Path, manifest: Manifest, name: str) -> Contents:
    # Only a bundled model is mapped: a user's may be written over while it is in use.
    data, checksum = _read_file(folder, name, map_file if folder.parent == MODELS else read_file)
    if checksum != manifest.checksums.get(name):
        raise ValueError(f"{name} does not match its checksum")
    return data


def _read_file(
    folder: Path, name: str, read: Callable[[Path], tuple[Contents, int]] = read_file
) -> tuple[Contents, int]:
    try:
        return read(folder / name)
    except OSError as error:
        raise ModelError(
            tr("Cannot read {0} of the model in {1}: {2}.", name, folder, reason(error))
        ) from error


def _read_manifest(folder: Path) -> Manifest:
    data, _ = _read_file(folder, MANIFEST)
    try:
        version = msgspec.json.decode(data, type=_Version).format_version
        if not 1 <= version <= FORMAT_VERSION:
            raise ModelError(
                tr(
                    "The model in {0} has format {1} and this version reads {2}; upgrade NPLM "
                    "Keyboard to use it.",
                    folder,
                    version,
                    FORMAT_VERSION,
                )
            )
        return msgspec.json.decode(data, type=Manifest)
    except msgspec.DecodeError as error:
        raise ValueError(f"in {MANIFEST}, {reason(error)}") from error
