"""Reading, checking and writing a model's folder. docs/model-format.md describes it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from zlib import crc32

import msgspec
import numpy as np
import safetensors.numpy
from msgspec import Meta, Struct
from numpy.typing import NDArray
from safetensors import SafetensorError

from nplm_keyboard.atomic import write_atomically
from nplm_keyboard.errors import ModelError, reason
from nplm_keyboard.text.casing import Shape
from nplm_keyboard.text.vocabulary import Lexicon, Vocabulary

FORMAT_VERSION = 1
MANIFEST = "model.json"
_WORDS = "vocabulary.json"
_NETWORK = "network.safetensors"
_NGRAM = "ngram.safetensors"
_BLEND = "blend.safetensors"
_KEPT_AS_THEY_ARE = ("words", "word_scales")
NORM_EPSILON = 1e-5

Floats = NDArray[np.float32]
Ids = NDArray[np.intp]
Weights = dict[str, NDArray[Any]]  # a network, as `quantise` leaves it
Size = Annotated[int, Meta(ge=1, le=4096)]


class NetworkSizes(Struct, frozen=True, forbid_unknown_fields=True):
    n_step: Size = 32  # tokens of context
    near: Size = 6  # the latest of them, concatenated one by one
    pools: Size = 2  # learned weighted sums of all of them
    embedding: Size = 64
    hidden: Size = 128
    inner: Size = 128  # the width inside a residual block
    layers: Annotated[int, Meta(ge=0, le=64)] = 2

    def __post_init__(self) -> None:
        if self.near > self.n_step:
            raise ValueError(f"near ({self.near}) is larger than n_step ({self.n_step})")

    def tensor_shapes(self, vocabulary_size: int) -> dict[str, tuple[int, ...]]:
        width, hidden, shapes = self.embedding, self.hidden, len(Shape)
        expected: dict[str, tuple[int, ...]] = {
            "words": (vocabulary_size, width),
            "word_bias": (vocabulary_size, 1),
            "word_shape_bias": (vocabulary_size, shapes),
            "shapes": (shapes, width),
            "pool_ages": (self.pools, self.n_step),
            "pool_salience": (self.pools, width),
            "pool_direct": (self.pools, width),
            "entry.weight": (hidden, (self.near + self.pools) * width),
            "entry.bias": (hidden,),
            "to_word.weight": (width, hidden),
            "to_word.bias": (width,),
            "to_shape.weight": (shapes, hidden),
            "to_shape.bias": (shapes,),
            "to_word_capital.weight": (width, hidden),
        }
        for layer in range(self.layers):
            expected[f"blocks.{layer}.gate.weight"] = (self.inner, hidden)
            expected[f"blocks.{layer}.up.weight"] = (self.inner, hidden)
            expected[f"blocks.{layer}.down.weight"] = (hidden, self.inner)
        return expected


class TrainingRecord(Struct, frozen=True):
    recipe: dict[str, Any]
    tokens: int
    validation_loss: float | None


class _Version(Struct):
    format_version: int


class Manifest(Struct, frozen=True):
    format_version: int
    architecture: Literal["nplm"]
    sizes: NetworkSizes
    training: TrainingRecord
    checksums: dict[str, int]  # CRC-32 of each other file


class _Words(Struct):
    words: list[str]
    also_lower: list[str]
    lexicon: list[str]
    lexicon_weights: list[int]


@dataclass(frozen=True)
class Model:
    vocabulary: Vocabulary
    lexicon: Lexicon
    sizes: NetworkSizes
    network: Weights
    ngram: dict[str, NDArray[Any]]
    blend: dict[str, Floats]
    training: TrainingRecord
    #: Tells this model from any other. Empty until it has been written and read back.
    identity: str = ""


def quantise(network: dict[str, Floats]) -> Weights:
    """Word vectors take one byte a number, on disk and in memory, with a scale for each."""
    scales = np.abs(network["words"]).max(1, keepdims=True) / 127 + 1e-12
    words = np.rint(network["words"] / scales).astype(np.int8)
    return {**network, "words": words, "word_scales": scales}


def dequantise(weights: Weights) -> dict[str, Floats]:
    network = dict(weights)
    network["words"] = network["words"] * network.pop("word_scales")
    return network


def pack_network(weights: Weights) -> bytes:
    halved = {n: w.astype(np.float16) for n, w in weights.items() if n not in _KEPT_AS_THEY_ARE}
    return safetensors.numpy.save(weights | halved)


def unpack_network(data: bytes, sizes: NetworkSizes, vocabulary_size: int) -> Weights:
    """Raises ValueError or SafetensorError if `data` is not such a network."""
    tensors = safetensors.numpy.load(data)
    expected = sizes.tensor_shapes(vocabulary_size) | {"word_scales": (vocabulary_size, 1)}
    for name, shape in expected.items():
        if (found := tensors[name].shape if name in tensors else "missing") != shape:
            raise ValueError(f"the tensor {name} is {found} but should be {shape}")
    return {
        name: tensors[name] if name in _KEPT_AS_THEY_ARE else tensors[name].astype(np.float32)
        for name in expected
    }


def write_model(folder: Path, model: Model) -> None:
    vocabulary, lexicon = model.vocabulary, model.lexicon
    words = _Words(
        vocabulary.words, sorted(vocabulary.also_lower), lexicon.spellings, lexicon.weights
    )
    files = {
        _WORDS: msgspec.json.encode(words),
        _NETWORK: pack_network(model.network),
        _NGRAM: safetensors.numpy.save(model.ngram),
        _BLEND: safetensors.numpy.save(model.blend),
    }
    checksums = {name: crc32(data) for name, data in files.items()}
    manifest = Manifest(FORMAT_VERSION, "nplm", model.sizes, model.training, checksums)
    # The manifest goes last: a folder that has one is complete.
    files[MANIFEST] = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_atomically(folder / name, data)


def read_model(folder: Path) -> Model:
    if not folder.is_dir():
        raise ModelError(f"There is no model folder at {folder}.")
    try:
        manifest = _read_manifest(folder)

        def checked(name: str) -> bytes:
            data = _read_file(folder, name)
            if crc32(data) != manifest.checksums.get(name):
                raise ValueError(f"{name} does not match its checksum")
            return data

        words = msgspec.json.decode(checked(_WORDS), type=_Words)
        vocabulary = Vocabulary(words.words, words.also_lower)
        return Model(
            vocabulary,
            Lexicon(words.lexicon, words.lexicon_weights),
            manifest.sizes,
            unpack_network(checked(_NETWORK), manifest.sizes, len(vocabulary)),
            safetensors.numpy.load(checked(_NGRAM)),
            safetensors.numpy.load(checked(_BLEND)),
            manifest.training,
            identity=f"{manifest.checksums[_WORDS]:08x}{manifest.checksums[_NETWORK]:08x}",
        )
    except (ValueError, msgspec.DecodeError, SafetensorError) as error:
        raise ModelError(
            f"The model in {folder} is damaged ({reason(error)}); install or train it again."
        ) from error


def _read_file(folder: Path, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except OSError as error:
        raise ModelError(
            f"Cannot read {name} of the model in {folder}: {reason(error)}."
        ) from error


def _read_manifest(folder: Path) -> Manifest:
    data = _read_file(folder, MANIFEST)
    try:
        version = msgspec.json.decode(data, type=_Version).format_version
        if version != FORMAT_VERSION:
            raise ModelError(
                f"The model in {folder} has format {version} and this version reads "
                f"{FORMAT_VERSION}; upgrade NPLM Keyboard to use it."
            )
        return msgspec.json.decode(data, type=Manifest)
    except msgspec.DecodeError as error:
        raise ValueError(f"in {MANIFEST}, {reason(error)}") from error
