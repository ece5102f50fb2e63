"""Choosing a vocabulary: the corpus's commonest words, less its typos, in their usual case."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nplm_keyboard.documents.reading import read_text
from nplm_keyboard.errors import TrainingError
from nplm_keyboard.text.casing import bare, key_of, tidy
from nplm_keyboard.text.chinese import is_han
from nplm_keyboard.text.tokeniser import SENTENCE_BREAKS, Kind, chunk_tokens
from nplm_keyboard.text.vocabulary import Lexicon, Vocabulary
from nplm_keyboard.training.corpus import Corpus
from nplm_keyboard.training.recipe import VocabularyRecipe

# A word that no list holds needs this much evidence: uses, and the files that they are in.
_NAME_EVIDENCE = (8, 3)
_COINAGE_EVIDENCE = (25, 5)
# An unlisted word is a slip when it is close to a word that is this many times commoner.
_SLIP_RATIO = 5
_MAX_UNLISTED_LEXICON = 80_000
_STRETCHED = re.compile(r"(.)\1\1")


@dataclass
class _Usage:
    count: int = 0
    files: set[int] = field(default_factory=set)
    #: Votes for each way of writing the word, from places where a capital is not forced.
    spellings: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))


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


def select_words(
    corpus: Corpus, listed: dict[str, ListedWord], recipe: VocabularyRecipe
) -> tuple[Vocabulary, Lexicon]:
    usage = _count_usage(corpus)
    if recipe.han_only:
        usage = {key: used for key, used in usage.items() if is_han(key)}
    if not any(map(str.isalpha, "".join(usage))):
        raise TrainingError("The corpus holds no words, so there is nothing to train on.")
    spellings = {key: _usual_spelling(key, used, listed.get(key)) for key, used in usage.items()}
    keys = _without_typos(corpus, usage, spellings, listed) if listed else list(usage)
    # Spread counts too: a word from one file is likely that file's jargon.
    keys.sort(key=lambda key: (-usage[key].count * len(usage[key].files), key))
    if not keys:
        raise TrainingError("None of the corpus's words is in the recipe's word lists.")
    ranked, keys = keys, [key for key in keys if usage[key].count >= recipe.min_count]
    del keys[recipe.size :]
    if not keys:
        raise TrainingError(f"No word comes {recipe.min_count:,} times; lower --min-count.")

    def is_right_in_lower_case(key: str) -> bool:
        votes = usage[key].spellings
        if listed and (key == "i" or key.startswith("i'")):
            return False
        if key in listed:
            return key in listed[key].spellings
        return votes.get(key, 0) > 0.3 * sum(votes.values())

    also_lower = [key for key in keys if spellings[key] != key and is_right_in_lower_case(key)]
    vocabulary = Vocabulary([spellings[key] for key in sorted(keys)], also_lower)
    if not listed:
        rare = sorted([key for key in ranked if key not in vocabulary][:_MAX_UNLISTED_LEXICON])
        return vocabulary, Lexicon([spellings[k] for k in rare], [usage[k].count for k in rare])
    # Possessives are left out: they are made from their stems while typing.
    rare = sorted(key for key in listed if key not in vocabulary and not key.endswith("'s"))
    unseen = _Usage()
    return vocabulary, Lexicon(
        [_usual_spelling(key, unseen, listed[key]) for key in rare],
        [4 * usage.get(key, unseen).count + 1 + 8 // (1 + listed[key].tier) for key in rare],
    )


def _count_usage(corpus: Corpus) -> dict[str, _Usage]:
    is_break = np.array([token.key in SENTENCE_BREAKS for token in corpus.tokens])
    usage: defaultdict[str, _Usage] = defaultdict(_Usage)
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


def _usual_spelling(key: str, used: _Usage, listed: ListedWord | None) -> str:
    votes = used.spellings
    options = set(votes) or {key}
    if listed:
        # The lists lack many names that are also words (Slack, Rust); clear usage overrules them.
        clear = {word for word in votes if votes[word] > max(8, 0.7 * sum(votes.values()))}
        options = listed.spellings | clear
    return max(sorted(options), key=lambda word: (votes.get(word, 0), word == key))


def _without_typos(
    corpus: Corpus,
    usage: dict[str, _Usage],
    spellings: dict[str, str],
    listed: dict[str, ListedWord],
) -> list[str]:
    """The listed words, and the names and coinages that the corpus vouches for."""
    correct = [key for key in usage if key in listed]
    stripped = {bare(key) for key in correct if "'" in key or key in listed[key].spellings}
    common = [key for key in correct if usage[key].count >= _SLIP_RATIO * _NAME_EVIDENCE[0]]

    def is_slip(key: str) -> bool:
        reach = 2 if len(key) >= 8 else 1
        near = process.extract(key, common, scorer=OSA.distance, score_cutoff=reach, limit=None)
        meant = [word for word, _, _ in near if not key.startswith(word)]
        if len(key) == 3:
            # Any three letters are one edit from some word, so only swaps and stubs count.
            meant = [word for word in meant if sorted(word[:3]) == sorted(key)]
        meant += [word for word in [f"{key}'t"] if word in usage]
        return any(usage[word].count >= _SLIP_RATIO * usage[key].count for word in meant)

    names, coinages = [], []
    for key, used in usage.items():
        is_name = used.spellings.get(key, 0) < 0.4 * sum(used.spellings.values())
        uses, files = _NAME_EVIDENCE if is_name else _COINAGE_EVIDENCE
        if key in listed or key in stripped or used.count < uses or len(used.files) < files:
            continue
        if is_name and spellings[key] != key:
            names.append(key)
        elif len(key) > 2 and not _STRETCHED.search(key) and not is_slip(key):
            coinages.append(key)
    apart = _count_written_apart(corpus, coinages)
    return correct + names + [key for key in coinages if apart[key] < 3 * usage[key].count]


def _count_written_apart(corpus: Corpus, keys: list[str]) -> Counter[str]:
    """How often each key is written as two words: `alot` is far rarer than `a lot`."""
    numbers = {token.text: n for n, token in enumerate(corpus.tokens)}
    size = len(corpus.tokens)
    pairs = {
        numbers[key[:cut]] * size + numbers[key[cut:]]: key
        for key in keys
        for cut in range(1, len(key))
        if key[:cut] in numbers and key[cut:] in numbers
    }
    apart: Counter[str] = Counter()
    for source in corpus.sources:
        seen = source.training[:-1].astype(np.int64) * size + source.training[1:]
        apart.update(pairs[pair] for pair in seen[np.isin(seen, list(pairs))].tolist())
    return apart
