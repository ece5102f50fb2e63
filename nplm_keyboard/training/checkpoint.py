"""Saving a run part-way, so that it can go on after a kill."""

from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import msgspec
import safetensors.torch
import torch
from safetensors import SafetensorError

from nplm_keyboard.atomic import write_atomically
from nplm_keyboard.errors import TrainingError, reason
from nplm_keyboard.training.corpus import Stream
from nplm_keyboard.training.recipe import Recipe
from nplm_keyboard.training.trainer import Trainer


class Checkpoint:
    def __init__(self, path: Path, recipe: Recipe, stream: Stream) -> None:
        self.path = path
        # The number of tokens is left out: a run may be lengthened or cut short.
        schedule = msgspec.structs.replace(recipe.schedule, tokens=None)
        choices = [recipe.seed, recipe.pretrained_embeddings, recipe.network, schedule]
        digest = sha256(msgspec.json.encode(choices))
        for part in (stream.ids, stream.shapes, stream.weights):
            digest.update(part.data)
        self._fingerprint = torch.tensor(list(digest.digest()), dtype=torch.uint8)

    def save(self, trainer: Trainer) -> None:
        tensors = {"fingerprint": self._fingerprint, "step": torch.tensor(trainer.step)}
        tensors |= {f"network/{name}": w for name, w in trainer.network.state_dict().items()}
        for number, part in enumerate(trainer.optimiser.parts):
            for parameter, state in part.state_dict()["state"].items():
                tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
        write_atomically(self.path, safetensors.torch.save(tensors))

    def restore(self, trainer: Trainer) -> None:
        try:
            tensors = safetensors.torch.load(self.path.read_bytes())
        except SafetensorError as error:
            raise TrainingError(
                f"The checkpoint {self.path} is damaged ({reason(error)}); delete it to start over."
            ) from error
        if not torch.equal(tensors.pop("fingerprint", torch.empty(0)), self._fingerprint):
            raise TrainingError(
                f"The checkpoint {self.path} comes from another corpus or recipe; "
                "delete it to start over."
            )
        trainer.step = int(tensors.pop("step"))
        groups: defaultdict[str, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, value in tensors.items():
            group, _, name = key.rpartition("/")
            groups[group][name] = value
        trainer.network.load_state_dict(groups.pop("network"))
        for number, part in enumerate(trainer.optimiser.parts):
            state = {
                int(group.partition("/")[2]): values
                for group, values in groups.items()
                if group.startswith(f"{number}/")
            }
            part.load_state_dict({**part.state_dict(), "state": state})
