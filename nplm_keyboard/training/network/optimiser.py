"""Muon for the hidden layers (Jordan et al. 2024), and Adam for the rest."""

from typing import Any

import torch
from torch import Tensor

from nplm_keyboard.training.network.base import Network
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


def keep_table_gradients(network: Network) -> list[Tensor]:
    """Give each per-word table a dense gradient, into which sparse ones are added in place."""
    tables = network.tables()
    for table in tables:
        table.grad = torch.zeros_like(table)
    return tables


def table_settings(rate: float, batch_tokens: int) -> dict[str, Any]:
    """Plain Adam would throw a rare word far from its pretrained place each time it appears."""
    return {"lr": rate, "betas": (0.8, 0.995), "eps": 0.15 / batch_tokens}


class Optimiser:
    def __init__(self, network: Network, schedule: Schedule) -> None:
        self._network = network
        matrices = network.hidden_matrices()
        tables = keep_table_gradients(network)
        taken = {id(parameter) for parameter in matrices + tables}
        others = [parameter for parameter in network.parameters() if id(parameter) not in taken]
        rate = schedule.embedding_rate or schedule.learning_rate
        by_row = table_settings(rate, schedule.batch_tokens)
        biases = [network.word_bias, network.word_shape_bias]
        vectors = [table for table in tables if not any(table is bias for bias in biases)]
        groups: list[dict[str, Any]] = [
            {"params": others, "lr": schedule.learning_rate * 0.75, "betas": (0.9, 0.98)},
            {"params": vectors, "weight_decay": schedule.embedding_decay, **by_row},
            {"params": biases, **by_row},
        ]
        self.parts: list[torch.optim.Optimizer] = [
            Muon(matrices, schedule.learning_rate, schedule.weight_decay),
            torch.optim.AdamW(groups, weight_decay=0, fused=True),
        ]
        self._rates = [[group["lr"] for group in part.param_groups] for part in self.parts]

    def step(self, rate_factor: float) -> None:
        for part, rates in zip(self.parts, self._rates, strict=True):
            for group, rate in zip(part.param_groups, rates, strict=True):
                group["lr"] = rate * rate_factor
            part.step()
        self._network.zero_grad(set_to_none=False)
