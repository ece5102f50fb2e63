"""Fitting the judge to the errors of simulated writers, through the code that proofreads."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from nplm_keyboard.prediction.proofreading.evidence import Evidence, Witness
from nplm_keyboard.prediction.proofreading.judge import Judge, shortlist
from nplm_keyboard.prediction.proofreading.lattice import Columns
from nplm_keyboard.prediction.proofreading.passage import mask_code
from nplm_keyboard.prediction.proofreading.proofreader import Proofreader
from nplm_keyboard.system.arrays import Ids
from nplm_keyboard.training.proofreading.writers import WEAK, Error, Writers

# The hidden layers, the passes over the cases, the weight decay and the weight of confusions. The
# judge is held back, since what is true only of simulated writers misleads it about real ones.
_SCREEN, _JUDGE = ((48, 16), 4, 0.1, 1), ((64, 32), 12, 1.2, 0.5)
_BATCH, _RATE = 256, 0.006
_AS_WRITTEN = -1
_JARGON_KEPT = 10  # a weak speller uses one in this many of the text's unknown words
_PLAIN_TYPO = 5.0  # log odds
_REGULAR = 0.4


@dataclass(frozen=True)
class Cases:
    """Places in a text, each with a run of edits."""

    features: Columns
    sizes: Ids  # edits at each place
    answers: Ids  # which of them is right, or _AS_WRITTEN


class Copy:
    """A passage as a simulated writer copied it."""

    def __init__(self, witness: Witness, errors: list[Error], rate: float) -> None:
        self._knows_jargon = rate < WEAK
        self._witness, self._errors = witness, {error.start: error for error in errors}
        self._reading = witness.first_reading()
        self._evidence = witness.cheap_evidence(self._reading, witness.lattice.passage.is_word)

    def cheap_cases(self) -> Cases:
        return self._cases(self._evidence)

    def full_cases(self, screen: Judge) -> Cases:
        witness, chances = self._witness, screen.probabilities(self._evidence)
        witness.note_doubts(self._evidence, chances)
        return self._cases(witness.with_network(self._reading, shortlist(self._evidence, chances)))

    def _cases(self, evidence: Evidence) -> Cases:
        lattice, passage = self._witness.lattice, self._witness.lattice.passage
        ends = {error.end for error in self._errors.values()}
        places, firsts, sizes = np.unique(evidence.places, return_index=True, return_counts=True)
        answers = np.full(len(places), _AS_WRITTEN)
        # The text has typos of its own, which must not be taught as right.
        is_jargon = evidence.features["ngram.best_odds"][firsts] < _PLAIN_TYPO
        is_kept = is_jargon & (self._knows_jargon | (places % _JARGON_KEPT == 0))
        is_regular = lattice.forms["is_compound"] + lattice.forms["regularity"] > _REGULAR
        is_kept |= (is_regular | ~lattice.is_odd)[places]
        for number, place in enumerate(places.tolist()):
            if error := self._errors.get(passage.starts[place]):
                edits = evidence.edits[firsts[number] :][: sizes[number]].tolist()
                offers = [(lattice.meant[edit], lattice.end(edit)) for edit in edits]
                right, unnamed = (error.meant, error.end), ("", passage.end(place))
                answers[number] = offers.index(right if right in offers else unnamed)
                is_kept[number] = True
            elif passage.end(place) in ends:
                is_kept[number] = False  # the second half of an error
        features = evidence.only(np.repeat(is_kept, sizes)).features
        return Cases(features, sizes[is_kept], answers[is_kept])


def copy_out(proofreader: Proofreader, writers: Writers, text: str) -> Copy | None:
    rate = writers.draw_rate(text)
    copied, errors = writers.copy(mask_code(text), rate)
    witness = proofreader.examine(copied, ())
    return Copy(witness, errors, rate) if witness else None


def fit_judges(copies: list[Copy]) -> tuple[Judge, Judge]:
    """The screen, and the judge of what it lets through."""
    screen = fit_judge([copy.cheap_cases() for copy in copies], *_SCREEN)
    return screen, fit_judge([copy.full_cases(screen) for copy in copies], *_JUDGE)


def fit_judge(
    cases: list[Cases], hidden: tuple[int, ...], epochs: int, decay: float, confusions: float
) -> Judge:
    """`confusions` weighs the errors that are listed confusions against all other cases."""
    names = list(cases[0].features)
    rows = np.stack([np.concatenate([one.features[name] for one in cases]) for name in names], 1)
    mean, spread = rows.mean(0, np.float64), rows.std(0, np.float64)
    spread[spread < 1e-4] = np.inf  # what never varied must not count later
    inputs = torch.from_numpy(((rows - mean) / spread).astype(np.float32))
    sizes = torch.from_numpy(np.concatenate([one.sizes for one in cases]))
    answers = torch.from_numpy(np.concatenate([one.answers for one in cases])) - _AS_WRITTEN
    firsts, offsets = sizes.cumsum(0) - sizes, torch.arange(int(sizes.max()))
    is_confusion = torch.from_numpy(rows[:, names.index("edit.is_confusion")] > 0)
    weights = torch.where((answers > 0) & is_confusion[firsts + answers - 1], confusions, 1)

    torch.manual_seed(0)
    linears = [nn.Linear(*pair) for pair in zip((len(names), *hidden), (*hidden, 1), strict=True)]
    network = nn.Sequential(*(part for linear in linears for part in (linear, nn.ReLU())))[:-1]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(sizes)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, len(batches))
    for batch in batches:
        is_edit = offsets < sizes[batch, None]
        logits = torch.full(is_edit.shape, -torch.inf)
        logits[is_edit] = network(inputs[(firsts[batch, None] + offsets)[is_edit]])[:, 0]
        logits = nn.functional.pad(logits, (1, 0))
        losses = nn.functional.cross_entropy(logits, answers[batch], reduction="none")
        loss = (losses * weights[batch]).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()

    layers = [(linear.weight.detach().numpy(), linear.bias.detach().numpy()) for linear in linears]
    weight = layers[0][0] / spread
    layers[0] = weight.astype(np.float32), (layers[0][1] - weight @ mean).astype(np.float32)
    return Judge(names, layers)
