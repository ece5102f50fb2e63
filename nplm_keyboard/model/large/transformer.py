"""The model in ONNX Runtime, with the attention cache that is kept between keys."""

import json
import os
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from pathlib import Path

import numpy as np

from nplm_keyboard.model.large.folder import GRAPH, OFFLINE, SIZES
from nplm_keyboard.model.large.messages import MAX_CONTEXT, MAX_PATHS, Tokens
from nplm_keyboard.system.arrays import Floats

#: The most tokens of context that one pass reads, so that a newer request never waits long.
STRIDE = 10


class Transformer:
    def __init__(self, folder: Path) -> None:
        os.environ.update(OFFLINE)
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a pool of threads would spin between keys
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self._binding = self._session.io_binding()
        self._binding.bind_output("logits")
        pasts = [one for one in self._session.get_inputs() if one.name.startswith("past")]
        sizes = json.loads((folder / SIZES).read_bytes())["model"]["decoder"]
        heads, width = sizes["num_key_value_heads"], sizes["head_size"]
        self._cache = np.zeros((len(pasts), 1, heads, MAX_CONTEXT + MAX_PATHS, width), np.float32)
        # Past and present share their memory, so a pass writes only what is new.
        self._buffers = [*map(onnxruntime.OrtValue.ortvalue_from_numpy, self._cache)]
        for past, buffer in zip(pasts, self._buffers, strict=True):
            self._binding.bind_ortvalue_input(past.name, buffer)
            self._binding.bind_ortvalue_output(
                past.name.replace("past_key_values", "present"), buffer
            )
        self._held: Tokens = ()

    def forget(self) -> None:
        self._held = ()
        self._cache[:] = 0

    def unread(self, context: Tokens) -> int:
        return len(context) - sum(takewhile(bool, map(eq, self._held, context)))

    def advance(self, context: Tokens, paths: Sequence[Tokens]) -> Floats | None:
        """One pass: the logits after each path, or with no paths those after the context.

        None while more of the context is left to read. Each path comes after its parent.
        """
        first = len(context) - self.unread(context)
        # The runtime ignores the positions in a pass that starts the text.
        if len(context) - first > STRIDE or not first:
            self._run(context[: first + STRIDE], first, ())
            return None
        logits = self._run(context, first if paths else min(first, len(context) - 1), paths)
        return logits[-(len(paths) or 1) :]

    def _run(self, context: Tokens, first: int, paths: Sequence[Tokens]) -> Floats:
        # A lone token goes through a kernel that rounds differently, and results must repeat.
        first = max(0, min(first, len(context) + len(paths) - 2))
        tokens = [*context[first:], *(path[-1] for path in paths)]
        end = len(context)
        positions = [*range(first, end), *(end + len(path) - 1 for path in paths)]
        bias = np.zeros((len(tokens), end + len(paths)), np.float32)
        for row, path in enumerate(paths, end - first):
            bias[row, end:] = [0 if path[: len(other)] == other else -np.inf for other in paths]
        inputs = {
            "input_ids": np.array([tokens], np.int64),
            "position_ids": np.array([positions], np.int64),
            "attention_mask": np.ones((1, bias.shape[1]), np.int64),
            "bias": bias[None, None],
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._binding.bind_output("logits")
        self._session.run_with_iobinding(self._binding)
        self._held = context
        logits: Floats = self._binding.get_outputs()[0].numpy()[0].copy()
        return logits
