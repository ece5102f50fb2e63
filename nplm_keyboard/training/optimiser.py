"""Muon for the hidden layers (Jordan et al. 2024), and Adam for the rest."""

import torch
from torch import Tensor

from nplm_keyboard.training.network import Nplm
from nplm_keyboard.training.recipe import Schedule

_MOMENTUM = 0.9
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide = matrix.T if tall else matrix
    wide = wide / (wide.norm() + 1e-12)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(5):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=b, alpha=c), wide, beta=a)
    return wide.T if tall else wide


class Muon(torch.optim.Optimizer):
    """torch's own Muon computes in bfloat16, which most processors only emulate."""

    def __init__(self, matrices: list[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                update = _orthogonalise(matrix.grad.lerp(momentum, _MOMENTUM))
                # Scaled to the size of an Adam update, so that rates are comparable.
                scale = 0.2 * max(matrix.shape) ** 0.5
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(update, alpha=group["lr"] * scale)


def keep_table_gradients(network: Nplm) -> list[Tensor]:
    """Give each per-word table a dense gradient, into which sparse ones are added in place."""
    tables: list[Tensor] = [network.words, network.word_bias, network.word_shape_bias]
    for table in tables:
        table.grad = torch.zeros_like(table)
    return tables


class Optimiser:
    def __init__(self, network: Nplm, schedule: Schedule) -> None:
        self._network = network
        self._schedule = schedule
        matrices = [network.entry.weight, *network.blocks.parameters()]
        tables = keep_table_gradients(network)
        taken = {id(parameter) for parameter in matrices + tables}
        others = [parameter for parameter in network.parameters() if id(parameter) not in taken]
        # Plain Adam would throw a rare word far from its pretrained place each time it appears.
        damping = 0.15 / schedule.batch_tokens
        groups = [
            {"params": others, "lr": schedule.learning_rate * 0.75, "betas": (0.9, 0.98)},
            {
                "params": tables,
                "lr": schedule.embedding_rate,
                "betas": (0.8, 0.995),
                "eps": damping,
            },
        ]
        self.parts: list[torch.optim.Optimizer] = [
            Muon(matrices, schedule.learning_rate, schedule.weight_decay),
            torch.optim.Adam(groups, fused=True),
        ]
        self._rates = [[group["lr"] for group in part.param_groups] for part in self.parts]

    def step(self, step: int, steps: int) -> None:
        """Warm up, hold, then decay linearly to zero."""
        warm_up = (step + 1) / min(50, max(1, steps // 10))
        decay = (steps - step) / max(1.0, self._schedule.decay_share * steps)
        for part, rates in zip(self.parts, self._rates, strict=True):
            for group, rate in zip(part.param_groups, rates, strict=True):
                group["lr"] = rate * min(1.0, warm_up, decay)
            part.step()
        self._network.zero_grad(set_to_none=False)
