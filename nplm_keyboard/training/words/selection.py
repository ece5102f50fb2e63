"""Choosing a vocabulary: the corpus's commonest words, less its typos, in their usual case."""

import re
from collections import Counter

import numpy as np

from nplm_keyboard.model.format import Model
from nplm_keyboard.model.vocabulary import Lexicon, Vocabulary
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.text.casing import bare
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.training.corpus import Corpus
from nplm_keyboard.training.recipe import VocabularyRecipe
from nplm_keyboard.training.words.lexicon import listed_lexicon
from nplm_keyboard.training.words.usage import (
    SLIP_RATIO,
    CorpusUsage,
    ListedWord,
    add_expected_counts,
    count_usage,
    is_slip,
    usual_spelling,
)

# A word that no list holds needs this much evidence: uses, and the files that they are in.
_NAME_EVIDENCE = (8, 3)
_COINAGE_EVIDENCE = (25, 5)
_LISTED_SPREAD = 1 / 3  # a listed frequency counts as if met in this share of the files
_MAX_UNLISTED_LEXICON = 80_000
_STRETCHED = re.compile(r"(.)\1\1")


def select_words(
    corpus: Corpus,
    listed: dict[str, ListedWord],
    recipe: VocabularyRecipe,
    base: Model | None = None,
) -> tuple[Vocabulary, Lexicon]:
    """A base keeps its vocabulary and, unless there are word lists, its lexicon."""

    def is_wanted(key: str) -> bool:
        return key not in recipe.leave_out and (is_unspaced(key) or not recipe.han_only)

    usage = {key: used for key, used in count_usage(corpus).items() if is_wanted(key)}
    listed = {key: word for key, word in listed.items() if is_wanted(key)}
    if not any(map(str.isalpha, "".join(usage))):
        raise TrainingError("The corpus holds no words, so there is nothing to train on.")
    add_expected_counts(usage, listed)
    if base:
        if not listed:
            return base.vocabulary, base.lexicon
        return base.vocabulary, listed_lexicon(base.vocabulary, usage, listed, recipe.name_files)
    spellings = {key: usual_spelling(key, used, listed.get(key)) for key, used in usage.items()}
    keys = _without_typos(corpus, usage, spellings, listed) if listed else list(usage)
    keys.sort(key=lambda key: (-_merit(usage[key], len(corpus.sources)), key))
    if not keys:
        raise TrainingError("None of the corpus's words is in the recipe's word lists.")
    ranked = keys
    keys = [key for key in keys if max(usage[key].count, usage[key].expected) >= recipe.min_count]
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
    return vocabulary, listed_lexicon(vocabulary, usage, listed, recipe.name_files)


def _merit(used: CorpusUsage, files: int) -> float:
    """Spread counts too: a word from one file is likely that file's jargon."""
    return used.weighted * len(used.files) + used.expected * files * _LISTED_SPREAD


def _without_typos(
    corpus: Corpus,
    usage: dict[str, CorpusUsage],
    spellings: dict[str, str],
    listed: dict[str, ListedWord],
) -> list[str]:
    """The listed words, and the names and coinages that the corpus vouches for."""
    correct = [key for key in usage if key in listed]
    stripped = {bare(key) for key in correct if "'" in key or key in listed[key].spellings}
    common = [key for key in correct if usage[key].count >= SLIP_RATIO * _NAME_EVIDENCE[0]]

    names, coinages = [], []
    for key, used in usage.items():
        is_name = used.is_mostly_capitalised(key)
        uses, files = _NAME_EVIDENCE if is_name else _COINAGE_EVIDENCE
        if key in listed or key in stripped or used.count < uses or len(used.files) < files:
            continue
        if is_name and spellings[key] != key:
            names.append(key)
        elif len(key) > 2 and not _STRETCHED.search(key) and not is_slip(key, common, usage):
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
