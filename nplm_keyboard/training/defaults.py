"""Defaults that fit a corpus's size: a small one gets a small network, more passes and dropout."""

from typing import Any, NamedTuple

from nplm_keyboard.model.architectures import SIZES_OF, Architecture
from nplm_keyboard.model.units import Unit


class _Tier(NamedTuple):
    below_tokens: float
    embedding: int
    hidden: int
    layers: int
    batch_tokens: int
    passes: float
    dropout: float
    decay: float
    rate: float
    min_count: int


_WORD_TIERS = (
    _Tier(5_000, 32, 64, 1, 512, 20, 0.0, 0.0, 0.02, 1),
    _Tier(200_000, 48, 96, 1, 512, 10, 0.3, 0.3, 0.004, 2),
    _Tier(3_000_000, 96, 192, 2, 2048, 6, 0.2, 0.1, 0.004, 2),
    _Tier(15_000_000, 128, 256, 2, 4096, 3, 0.05, 0.02, 0.004, 3),
    _Tier(float("inf"), 160, 384, 3, 8192, 1.5, 0.0, 0.0, 0.004, 3),
)
_CHARACTER_TIERS = (
    _Tier(5_000, 16, 64, 1, 512, 20, 0.0, 0.0, 0.02, 1),
    _Tier(1_000_000, 32, 192, 2, 1024, 15, 0.1, 0.05, 0.006, 1),
    _Tier(float("inf"), 48, 384, 3, 4096, 3, 0.0, 0.0, 0.004, 1),
)
_N_STEP = {
    Unit.WORD: {Architecture.NPLM: 32, Architecture.NPLM_2003: 4},
    Unit.CHAR: {Architecture.NPLM: 32, Architecture.NPLM_2003: 8},
}
_RECURRENT_N_STEP = 16
_NEAR = {Unit.WORD: 6, Unit.CHAR: 10}
_MIN_STEPS = 300
_MAX_TOKENS = 100_000_000


def fitted_defaults(
    architecture: Architecture, unit: Unit, tokens: int, chosen: dict[str, Any]
) -> dict[str, Any]:
    """Recipe keys for a corpus of this many tokens. Some follow from those already `chosen`."""
    unit = Unit.CHAR if unit is Unit.CHAR else Unit.WORD
    tiers = _CHARACTER_TIERS if unit is Unit.CHAR else _WORD_TIERS
    tier = next(tier for tier in tiers if tokens < tier.below_tokens)
    if architecture is Architecture.NPLM_2003 and unit is Unit.CHAR:
        # It has so few weights that it underfits, and each step is cheap.
        tier = tier._replace(dropout=0.0, decay=0.0, rate=0.02, passes=3 * tier.passes)
    near = chosen.get("network.near", 1)
    n_step = max(near, _N_STEP[unit].get(architecture, _RECURRENT_N_STEP))
    sizes = {
        "n_step": n_step,
        "near": min(_NEAR[unit], chosen.get("network.n_step", n_step)),
        "embedding": tier.embedding,
        "hidden": tier.hidden,
        "inner": chosen.get("network.hidden", tier.hidden),
        "layers": tier.layers if architecture is Architecture.NPLM else 1,
    }
    # A narrower layer needs longer word vectors, and so more and larger steps to reach them.
    narrowness = max(1, tier.hidden / chosen.get("network.hidden", tier.hidden)) ** 0.5
    steps = round(_MIN_STEPS * min(3, narrowness))
    word_rate = round(tier.rate * narrowness, 4)
    batch = min(chosen.get("schedule.batch_tokens", tier.batch_tokens), max(tokens, 32))
    length = min(_MAX_TOKENS, max(round(tier.passes * tokens), steps * batch))
    return {f"network.{n}": size for n, size in sizes.items() if n in SIZES_OF[architecture]} | {
        "vocabulary.min_count": tier.min_count,
        "schedule.tokens": length,
        "schedule.batch_tokens": tier.batch_tokens,
        "schedule.learning_rate": tier.rate,
        "schedule.embedding_rate": None if "schedule.learning_rate" in chosen else word_rate,
        "schedule.dropout": tier.dropout,
        "schedule.embedding_decay": tier.decay,
        "blend.ngram_order": 6 if unit is Unit.CHAR else 4,
    }
