"""What the corpus and the word lists say of a word: its uses, its case, whether it is a slip."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nplm_keyboard.system.reading import read_text
from nplm_keyboard.text.casing import key_of, tidy
from nplm_keyboard.text.tokeniser import SENTENCE_BREAKS, Kind, chunk_tokens
from nplm_keyboard.training.corpus import Corpus

#: An unlisted word is a slip when it is close to a word that is this many times commoner.
SLIP_RATIO = 5


@dataclass
class CorpusUsage:
    count: int = 0
    files: set[int] = field(default_factory=set)
    #: Votes for each way of writing the word, from places where a capital is not forced.
    spellings: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def is_mostly_capitalised(self, key: str) -> bool:
        return self.spellings.get(key, 0) < 0.4 * sum(self.spellings.values())


@dataclass
class ListedWord:
    tier: int  # the first word list that holds it
    spellings: set[str]


def read_word_lists(paths: tuple[str, ...]) -> dict[str, ListedWord]:
    listed: dict[str, ListedWord] = {}
    for tier, path in enumerate(paths):
        for word in read_text(Path(path)).split():
            if [token.kind for token in chunk_tokens(word)] == [Kind.WORD]:
                listed.setdefault(key_of(word), ListedWord(tier, set())).spellings.add(tidy(word))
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
                used.files.add(number)
                if unforced[index]:
                    # The root keeps one file's habit from outvoting all the others.
                    used.spellings[tidy(token.text)] += float(unforced[index]) ** 0.5
    return dict(usage)


def usual_spelling(key: str, used: CorpusUsage, listed: ListedWord | None) -> str:
    votes = used.spellings
    options = set(votes) or {key}
    if listed:
        # The lists lack many names that are also words (Slack, Rust); clear usage overrules them.
        clear = {word for word in votes if votes[word] > max(8, 0.7 * sum(votes.values()))}
        options = listed.spellings | clear
    return max(sorted(options), key=lambda word: (votes.get(word, 0), word == key))


def is_slip(key: str, common: list[str], usage: dict[str, CorpusUsage]) -> bool:
    reach = 2 if len(key) >= 8 else 1
    near = process.extract(key, common, scorer=OSA.distance, score_cutoff=reach, limit=None)
    meant = [word for word, _, _ in near if not key.startswith(word)]
    if len(key) == 3:
        # Any three letters are one edit from some word, so only swaps and stubs count.
        meant = [word for word in meant if sorted(word[:3]) == sorted(key)]
    meant += [word for word in [f"{key}'t"] if word in usage]
    return any(usage[word].count >= SLIP_RATIO * usage[key].count for word in meant)
