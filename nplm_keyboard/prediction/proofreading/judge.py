"""The one place where evidence is weighed: small fitted networks, the same for all languages.

The screen sees only the cheap evidence, and chooses what the language model's network is asked
about. The judge sees all of it.
"""

from pathlib import Path

import numpy as np

from nplm_keyboard.model.tensor_file import pack_tensors, read_notes, view_tensors
from nplm_keyboard.prediction.proofreading.evidence import Evidence
from nplm_keyboard.system.arrays import Floats
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.bundled import RESOURCES

SCREEN_PATH = RESOURCES / "proofreading" / "screen.safetensors"
JUDGE_PATH = RESOURCES / "proofreading" / "judge.safetensors"
_LEAST_DOUBT = 0.02
_LEAST_SHARE = 0.03  # of the doubt at an edit's place


class Judge:
    def __init__(self, features: list[str], layers: list[tuple[Floats, Floats]]) -> None:
        """Each layer is a matrix of (outputs, inputs) and a bias."""
        self._features, self._layers = features, layers

    def probabilities(self, evidence: Evidence) -> Floats:
        """That each edit is right. What is left over at a place is for the word as written."""
        values = np.stack([evidence.features[name] for name in self._features], 1)
        for weight, bias in self._layers[:-1]:
            values = np.maximum(values @ weight.T + bias, 0)
        weight, bias = self._layers[-1]
        odds = np.exp(np.minimum(values @ weight[0] + bias, 50))
        chances: Floats = odds / (1 + evidence.sum_by_place(odds))
        return chances

    def write(self, path: Path) -> None:
        tensors: dict[str, Floats] = {}
        for number, (weight, bias) in enumerate(self._layers):
            tensors |= {f"{number}.weight": weight, f"{number}.bias": bias}
        write_atomically(path, pack_tensors(tensors, {"features": " ".join(self._features)}))


def shortlist(evidence: Evidence, chances: Floats) -> Evidence:
    """Less the edits that have hardly any chance."""
    doubts = evidence.sum_by_place(chances)
    is_likely = (evidence.features["edit.is_unnamed"] > 0) | (chances >= _LEAST_SHARE * doubts)
    return evidence.only(is_likely & (doubts >= _LEAST_DOUBT))


def read_judge(path: Path) -> Judge:
    tensors = view_tensors(data := path.read_bytes())
    layers = [(tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in range(len(tensors) // 2)]
    return Judge(read_notes(data)["features"].split(), layers)
