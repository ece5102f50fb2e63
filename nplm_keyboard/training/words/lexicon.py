"""Choosing the words that can be completed although the network has no row for them."""

from nplm_keyboard.model.vocabulary import UNKNOWN_ID, Lexicon, Vocabulary
from nplm_keyboard.training.words.usage import (
    SLIP_RATIO,
    CorpusUsage,
    ListedWord,
    is_slip,
    usual_spelling,
)

_WEIGHT_OF_ALL_WORDS = 100_000_000
_SHORTEST_RARE_NAME = 5  # a shorter one is typed before it would be offered


def listed_lexicon(
    vocabulary: Vocabulary,
    usage: dict[str, CorpusUsage],
    listed: dict[str, ListedWord],
    name_files: int,
) -> Lexicon:
    """The listed words and the corpus's rarer names, where the vocabulary lacks them."""
    unseen = CorpusUsage()
    entries = {
        key: (usual_spelling(key, unseen, word), _weight(usage.get(key, unseen), word))
        for key, word in listed.items()
        if key not in vocabulary
    }
    common = [key for key in usage if key in vocabulary and usage[key].count >= 2 * SLIP_RATIO]
    for key, used in usage.items():
        is_new = key not in listed and vocabulary.id_of(key) == UNKNOWN_ID
        is_name = len(used.files) >= name_files and _is_rare_name(key, used)
        if is_new and is_name and not is_slip(key, common, usage):
            # Many uses in one file are one story's cast.
            weight = 2 * len(used.files) + min(used.count, 6)
            entries[key] = usual_spelling(key, used, None), weight
    # Possessives are left out: they are made from their stems while typing.
    kept = [entries[key] for key in sorted(entries) if not key.endswith("'s")]
    return Lexicon([spelling for spelling, _ in kept], [weight for _, weight in kept])


def _weight(used: CorpusUsage, word: ListedWord) -> int:
    commonness = round(word.frequency * _WEIGHT_OF_ALL_WORDS) or 8 // (1 + word.tier)
    return 4 * used.count + 1 + commonness


def _is_rare_name(key: str, used: CorpusUsage) -> bool:
    if len(key) < _SHORTEST_RARE_NAME or used.count < 2 or not used.is_mostly_capitalised(key):
        return False
    spelling = usual_spelling(key, used, None)
    return spelling[0].isupper() and not spelling.isupper()
