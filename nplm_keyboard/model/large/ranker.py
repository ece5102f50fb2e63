"""The weights of the ranker that hears the large model. A model is helped if it has them."""

from pathlib import Path

import safetensors.numpy
from safetensors import SafetensorError, safe_open

from nplm_keyboard.model.format import RankerWeights
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.errors import ModelError, reason
from nplm_keyboard.system.translation import tr

_FILE = "large_ranker.safetensors"


def read_large_ranker(folder: Path) -> RankerWeights | None:
    if not (path := folder / _FILE).exists():
        return None
    try:
        with safe_open(path, "np") as file:
            features = tuple((file.metadata() or {})["features"].split())
        return RankerWeights(features, safetensors.numpy.load_file(path))
    except (OSError, KeyError, SafetensorError) as error:
        raise ModelError(tr("Cannot read {0}: {1}.", path, reason(error))) from error


def write_large_ranker(folder: Path, weights: RankerWeights) -> None:
    tensors = {name: tensor.copy("C") for name, tensor in weights.tensors.items()}
    data = safetensors.numpy.save(tensors, {"features": " ".join(weights.features)})
    write_atomically(folder / _FILE, data)
