"""The process that turns the fetched weights into what the runtime loads.

ONNX Runtime's own model builder writes the transformer. This only lets its attention take a mask.
"""

import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

from nplm_keyboard.model.format import read_model
from nplm_keyboard.model.large.folder import FILES, GRAPH, OFFLINE, TOKENISER
from nplm_keyboard.model.large.pieces import write_word_starts
from nplm_keyboard.system.children import stop_with_parent
from nplm_keyboard.system.errors import reason
from nplm_keyboard.text.language import default_language

_POSITIONS_INPUT, _BIAS_INPUT = 9, 10  # of the operator GroupQueryAttention


def _build(fetched: Path, built: Path) -> None:
    """Through its functions, as its command line cannot start on Python 3.14."""
    builder = import_module("onnxruntime_genai.models.builder")
    job = None, str(fetched), str(built), "int8", "cpu", str(built / "cache")
    options = ["block_size=64", "hf_token=false", "hf_remote=false"]
    builder.create_model(*job, **builder.parse_extra_options(*job, options))


def _add_mask(path: Path) -> None:
    """So that one pass can try several ways for a word to go on, none seeing the others."""
    import onnx

    model, declare = onnx.load(path, load_external_data=False), onnx.helper.make_tensor_value_info
    model.graph.input.append(declare("position_ids", onnx.TensorProto.INT64, [1, "new"]))
    model.graph.input.append(declare("bias", onnx.TensorProto.FLOAT, [1, 1, "new", "all"]))
    for node in model.graph.node:
        if node.op_type == "GroupQueryAttention":
            node.input[_POSITIONS_INPUT], node.input[_BIAS_INPUT] = "position_ids", "bias"
    path.write_bytes(model.SerializeToString())


def convert(fetched: Path, built: Path) -> None:
    _build(fetched, built)
    _add_mask(built / GRAPH)
    shutil.copyfile(fetched / TOKENISER, built / TOKENISER)
    write_word_starts(built, read_model(Path(default_language().folders[0])))
    for path in built.iterdir():
        if path.name in FILES:
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        elif path.is_file():
            path.unlink()


def main() -> None:
    os.environ.update(OFFLINE)
    # The builder prints thousands of lines, and the parent wants only the cause of a failure.
    with open(os.dup(1), "wb") as report, open(os.devnull, "wb") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
        try:
            import_module("onnxruntime_genai.models.builder")
            stop_with_parent()
            convert(*map(Path, sys.argv[1:]))
        except Exception as error:
            report.write(reason(error)[:300].encode(errors="replace"))
            sys.exit(1)


if __name__ == "__main__":
    main()
