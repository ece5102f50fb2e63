"""A teacher's predictions, kept as a few words drawn from each."""

import torch
from torch import Tensor

from nplm_keyboard.training.network.base import Network
from nplm_keyboard.training.network.loss import ROW_TILE, output_factors

#: Longer than other runs, as the teacher must read each one's context too.
LABELLED_RUN = 128
LABELS = 32  # for each token


def draw_words(teacher: Network, query: Tensor, count: int) -> Tensor:
    """Words at evenly spaced quantiles of each prediction: (..., width) -> (..., count)"""
    queries, table = output_factors(teacher, query.flatten(0, -2))
    chances = (queries @ table.T).softmax(-1, dtype=table.dtype).unflatten(1, (-1, ROW_TILE))
    # A running sum over the whole vocabulary would take longer than the teacher, so a tile of
    # words is found first.
    masses = chances.sum(-1, dtype=torch.float32)
    ends = masses.cumsum(-1)
    offsets = torch.rand(len(ends), 1, device=ends.device)
    quantiles = (torch.arange(count, device=ends.device) + offsets) / count * ends[:, -1:]
    tiles = torch.searchsorted(ends, quantiles).clamp(max=ends.shape[1] - 1)
    left = quantiles - (ends - masses).gather(1, tiles)
    within = chances[torch.arange(len(ends), device=ends.device)[:, None], tiles].float().cumsum(-1)
    places = torch.searchsorted(within, left[..., None])[..., 0]
    words = (tiles * ROW_TILE + places).clamp(max=len(teacher.words) - 1)
    return words.view(*query.shape[:-1], count)
