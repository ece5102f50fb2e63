"""The installed model's folder. It holds a model only while it has a manifest."""

from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from nplm_keyboard.system.errors import ModelError, reason
from nplm_keyboard.system.home import data_home
from nplm_keyboard.system.translation import tr

LANGUAGE = "en"
MANIFEST = "installed.json"
GRAPH, WEIGHTS, SIZES = "model.onnx", "model.onnx.data", "genai_config.json"
TOKENISER, WORD_STARTS = "tokenizer.json", "word_starts.json"
FILES = (GRAPH, WEIGHTS, SIZES, TOKENISER, WORD_STARTS)
TO_RUN = ("onnxruntime", "psutil")
TO_INSTALL = (*TO_RUN, "onnx", "onnx_ir", "onnxruntime_genai", "transformers")
#: ONNX Runtime reports to its makers unless it finds this when it loads.
OFFLINE = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}


class Manifest(Struct, frozen=True):
    name: str
    revision: str
    licence: str
    checksums: dict[str, int]


def large_model_folder() -> Path:
    return data_home() / "large-model"


def installed_at(folder: Path) -> int | None:
    """Tells one installation from the next; None if there is none."""
    try:
        return (folder / MANIFEST).stat().st_mtime_ns
    except OSError:
        return None


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = crc32(block, total)
    return total


def checked_manifest(folder: Path) -> Manifest:
    """Reads every file, so call it off the key's path."""
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
        for name in FILES:
            if checksum(folder / name) != manifest.checksums.get(name):
                raise ValueError(f"{name} does not match its checksum")
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise ModelError(
            tr("The large model is damaged ({0}); install it again.", reason(error))
        ) from error
    return manifest


def require(packages: tuple[str, ...]) -> None:
    if missing := [name for name in packages if not find_spec(name)]:
        raise ModelError(
            tr(
                "The large model needs {0}; in NPLM Keyboard’s source folder, run: {1}",
                ", ".join(missing),
                'pip install ".[large]"',
            )
        )
