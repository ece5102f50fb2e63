"""Saving a run part-way, so that it can go on after a kill."""

from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import msgspec
import safetensors.torch
import torch
from safetensors import SafetensorError

from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.errors import TrainingError, reason
from nplm_keyboard.training.corpus import Split
from nplm_keyboard.training.inputs import Inputs
from nplm_keyboard.training.network.trainer import Trainer


@dataclass
class History:
    training: list[float] = field(default_factory=list)  # the loss at each step
    validation: list[tuple[int, float]] = field(default_factory=list)  # steps and their losses
    best: dict[str, torch.Tensor] = field(default_factory=dict)  # the weights at the lowest

    @property
    def since_best(self) -> int:
        losses = [loss for _, loss in self.validation]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0

    def add_validation(self, step: int, loss: float) -> bool:
        """Whether it is the best so far."""
        self.validation.append((step, loss))
        return self.since_best == 0


class Checkpoint:
    def __init__(self, path: Path, inputs: Inputs) -> None:
        self.path = path
        recipe, stream = inputs.recipe, inputs.streams[Split.TRAINING]
        # A run may be lengthened or cut short, so what sets its length is left out.
        schedule = msgspec.structs.replace(recipe.schedule, tokens=1, patience=1)
        origin = inputs.base.identity if inputs.base else recipe.pretrained_embeddings
        choices: list[object] = [recipe.seed, origin, recipe.network, schedule]
        if recipe.teacher.model:
            choices.append(recipe.teacher)
        digest = sha256(msgspec.json.encode(choices))
        for part in (stream.ids, stream.shapes, stream.weights):
            digest.update(part.data)
        self._fingerprint = torch.tensor(list(digest.digest()), dtype=torch.uint8)

    def save(self, trainer: Trainer, history: History) -> None:
        tensors = {
            "fingerprint": self._fingerprint,
            "training": torch.tensor(history.training, dtype=torch.float64),
            "validation": torch.tensor(history.validation, dtype=torch.float64),
        }
        tensors |= {f"best/{name}": weight for name, weight in history.best.items()}
        tensors |= {f"network/{name}": w for name, w in trainer.network.state_dict().items()}
        for number, part in enumerate(trainer.optimiser.parts):
            for parameter, state in part.state_dict()["state"].items():
                tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
        write_atomically(self.path, safetensors.torch.save(tensors))

    def restore(self, trainer: Trainer) -> History:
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
        training = tensors.pop("training").tolist()
        validation = [(int(step), loss) for step, loss in tensors.pop("validation").tolist()]
        trainer.step = len(training)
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
        return History(training, validation, groups["best"])
