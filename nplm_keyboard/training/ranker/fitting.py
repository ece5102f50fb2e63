"""Fitting the ranker's weights to the choices that replayed writers made."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nplm_keyboard.model.format import RankerWeights
from nplm_keyboard.prediction.ranker import FORMS, POSSESSIVE, columns_for
from nplm_keyboard.training.ranker.replay import Choice

_WIDTHS = 96, 64
_BATCH = 256
_RATE, _RATE_FROM_FITTED, _DECAY = 0.006, 0.001, 0.03
_MAX_ODDS = 40


class _Ranker(nn.Module):
    """`prediction.ranker.Ranker` repeats it in NumPy; a test holds them equal."""

    def __init__(self, features: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.direct = nn.Linear(features, FORMS, bias=False)
        self.entry = nn.Linear(features, widths[0])
        self.middle = nn.Linear(widths[0], widths[1])
        self.exit = nn.Linear(widths[1], FORMS)

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.middle(self.entry(features).relu_()).relu_()
        odds: Tensor = self.direct(features) + self.exit(hidden)
        return odds


def unfitted_ranker(features: Sequence[str]) -> RankerWeights:
    """It ranks by the general language alone, less the rough cost of a correction."""
    torch.manual_seed(0)
    tensors = {n: w.numpy() for n, w in _Ranker(len(features), _WIDTHS).state_dict().items()}
    for name in ("direct.weight", "exit.weight", "exit.bias"):
        tensors[name][:] = 0
    direct, column = tensors["direct.weight"], features.index
    for name in ("general.odds", "lexicon.share", "correction.split_odds"):
        direct[:, column(name)] = 1
    direct[:, column("correction.cost")] = -1
    direct[:, column("tuned.lead")] = 0.5
    for form, name in enumerate(("general.lower", "general.capital", "general.upper")):
        direct[form, column(name)] = 1
    tensors["exit.bias"][:] = 1
    tensors["exit.bias"][POSSESSIVE] = -6
    return RankerWeights(tuple(features), tensors)


def _rescale(ranker: _Ranker, offset: Tensor, scale: Tensor) -> None:
    """Make it take `x` and give what it gave for `offset + scale * x`."""
    with torch.no_grad():
        for layer, bias in ((ranker.entry, ranker.entry.bias), (ranker.direct, ranker.exit.bias)):
            bias.add_(layer.weight @ offset)
            layer.weight.mul_(scale)


def _loss(ranker: _Ranker, batch: Sequence[Choice], centre: Tensor, spread: Tensor) -> Tensor:
    parts, meant, forms, weights = zip(*batch, strict=True)
    sizes, places = torch.tensor([len(part) for part in parts]), torch.tensor(meant)
    features = torch.from_numpy(np.concatenate(parts)).float().sub_(centre).div_(spread)
    odds = ranker(features).clamp(max=_MAX_ODDS)
    lists = torch.arange(len(batch)).repeat_interleave(sizes)
    totals = torch.ones(len(batch)).index_add(0, lists, odds.clamp(min=-_MAX_ODDS).exp().sum(1))
    chosen = odds[sizes.cumsum(0) - sizes + places.clamp(min=0), torch.tensor(forms)] * (
        places >= 0
    )
    return functional.linear(totals.log() - chosen, torch.tensor(weights)) / len(batch)


def fit_weights(
    choices: list[Choice],
    features: Sequence[str],
    start: RankerWeights | None,
    passes: int,
    seed: int,
    progress: Callable[[int, int, float], None] = lambda step, steps, loss: None,
) -> RankerWeights:
    """From `start`, it moves gently, so as to keep what these choices do not show."""
    torch.manual_seed(seed)
    sample = np.concatenate([choice.features for choice in choices[:: 1 + len(choices) // 5000]])
    rows = torch.from_numpy(sample).float()
    centre, spread = rows.mean(0), rows.std(0).clamp(min=0.3)
    first = start or unfitted_ranker(features)
    tensors = dict(first.tensors)
    for name in ("direct.weight", "entry.weight"):
        tensors[name] = columns_for(features, first.features, tensors[name])
    ranker = _Ranker(len(features), tensors["middle.weight"].shape[::-1])
    ranker.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
    _rescale(ranker, centre, spread)
    if not start:
        ranker.entry.reset_parameters()

    steps = passes * -(-len(choices) // _BATCH)
    decayed = [ranker.entry.weight, ranker.middle.weight, ranker.exit.weight] * (not start)
    others = [one for one in ranker.parameters() if not any(one is other for other in decayed)]
    groups = [{"params": others, "weight_decay": 0}, {"params": decayed, "weight_decay": _DECAY}]
    optimiser = torch.optim.AdamW(groups, _RATE_FROM_FITTED if start else _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1 - step / steps)
    )
    for _ in range(passes):
        for places in torch.randperm(len(choices)).split(_BATCH):
            loss = _loss(ranker, [choices[place] for place in places.tolist()], centre, spread)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(ranker.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            progress(schedule.last_epoch, steps, loss.item())
    # The first layer takes over the scaling, so that typing need not do it.
    _rescale(ranker, -centre / spread, 1 / spread)
    return RankerWeights(tuple(features), {n: w.numpy() for n, w in ranker.state_dict().items()})
