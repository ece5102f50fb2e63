"""What the corpus and the word lists say of a word: its uses, its case, whether it is a slip."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nplm_keyboard.system.reading import read_text
from nplm_keyboard.text import casing
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.slips import may_be_slip_for, slip_reach
from nplm_keyboard.text.tokeniser import SENTENCE_BREAKS, Kind, chunk_tokens
from nplm_keyboard.training.corpus import Corpus

#: An unlisted word is a slip when it is close to a word that is this many times commoner.
SLIP_RATIO = 5
_FREQUENCY = re.compile(r"\t(0\.\d+|\d(?:\.\d+)?e-\d+)\s*$")


@dataclass
class CorpusUsage:
    count: int = 0
    weighted: float = 0  # the count, with the sources weighted
    expected: float = 0  # the count that its listed frequency would give
    files: set[int] = field(default_factory=set)
    #: Votes for each way of writing the word, from places where a capital is not forced.
    spellings: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def is_mostly_capitalised(self, key: str) -> bool:
        return self.spellings.get(key, 0) < 0.4 * sum(self.spellings.values())


@dataclass
class ListedWord:
    tier: int  # the first word list that holds it
    spellings: set[str]
    frequency: float = 0  # its share of the language's words, where a list gives that


def is_one_word(text: str) -> bool:
    return [token.kind for token in chunk_tokens(text)] == [Kind.WORD]


def read_word_lists(paths: tuple[str, ...]) -> dict[str, ListedWord]:
    listed: dict[str, ListedWord] = {}
    for tier, path in enumerate(paths):
        for line in read_text(Path(path)).splitlines():
            frequency = float(given[1]) if (given := _FREQUENCY.search(line)) else 0
            for word in filter(is_one_word, line.split()):
                entry = listed.setdefault(key_of(word), ListedWord(tier, set(), frequency))
                entry.spellings.add(tidy(word))
    return listed


def count_usage(corpus: Corpus) -> dict[str, CorpusUsage]:
    is_break = np.array([token.key in SENTENCE_BREAKS for token in corpus.tokens])
    usage: defaultdict[str, CorpusUsage] = defaultdict(CorpusUsage)
    for number, source in enumerate(corpus.sources):
        stream = source.training
        counts = np.bincount(stream, minlength=len(corpus.tokens))
        unforced = np.bincount(stream[1:][~is_break[stream[:-1]]], minlength=len(counts))
        for index in np.flatnonzero(counts).tolist():
            token = corpus.tokens[index]
            if token.kind is Kind.WORD:
                used = usage[token.key]
                used.count += int(counts[index])
                used.weighted += source.weight * int(counts[index])
                used.files.add(number)
                if unforced[index]:
                    # The root keeps one file's habit from outvoting all the others.
                    used.spellings[tidy(token.text)] += float(unforced[index]) ** 0.5
    return dict(usage)


def add_expected_counts(usage: dict[str, CorpusUsage], listed: dict[str, ListedWord]) -> None:
    """A small corpus lacks many common words, which the lists' frequencies then vouch for."""
    total = sum(used.count for used in usage.values())
    for key, word in listed.items():
        if word.frequency:
            usage.setdefault(key, CorpusUsage()).expected = word.frequency * total


def usual_spelling(key: str, used: CorpusUsage, listed: ListedWord | None) -> str:
    votes = used.spellings
    options = set(votes) or {key}
    if listed:
        # The lists lack many names that are also words (Slack, Rust); clear usage overrules them.
        clear = {word for word in votes if votes[word] > max(8, 0.7 * sum(votes.values()))}
        options = listed.spellings | clear
    return casing.usual_spelling({word: votes.get(word, 0) for word in options})


def is_slip(key: str, common: list[str], usage: dict[str, CorpusUsage]) -> bool:
    near = process.extract(
        key, common, scorer=OSA.distance, score_cutoff=slip_reach(key), limit=None
    )
    meant = [word for word, _, _ in near if may_be_slip_for(key, word)]
    meant += [word for word in [f"{key}'t"] if word in usage]
    return any(usage[word].count >= SLIP_RATIO * usage[key].count for word in meant)
