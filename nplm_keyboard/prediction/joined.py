"""Words that are made of two: one with a clitic (l'ordinateur, Doudna's), or a compound.

And the reverse: a name that the writer has used only behind a clitic. Each takes its part of the
chance that no candidate for the whole word is meant.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from nplm_keyboard.prediction.evidence import query_for
from nplm_keyboard.prediction.offers import Offer, Offers
from nplm_keyboard.prediction.source import Knowledge
from nplm_keyboard.text.casing import bare, key_of

_SHORTEST_HEAD, _SHORTEST_TAIL = 4, 1
# A compound or a name is sought only where no candidate is meant at least this often.
_WORTH_SEEKING = 0.05
_ALL = 20  # enough for a word that is typed in full to be among them
_ELIDED, _AFTER_ELISION = "aeio", "aehiouy"


def joined_words(
    knowledge: Knowledge, offers_after: Callable[[str], Offers], typed: str, rest: float, k: int
) -> Iterator[Offer]:
    """`offers_after` takes text to add to the context."""
    language = knowledge.model.language
    front, mark, back = typed.rpartition("'")

    def completing(start: str, after: str = "") -> list[Offer]:
        query, offers = query_for(start), offers_after(after)
        found = offers.first(query, k + 1)
        if language.front_clitics:
            found += _elided_names(knowledge, offers, start, offers.ranking(query).rest)
        return [offer for offer in found if offer.key.startswith(query.prefix)]

    if not mark and language.front_clitics:
        yield from _elided_names(knowledge, offers_after(""), typed, rest)
    if mark and back and key_of(front + mark) in language.clitics:
        # A correction of the whole is seldom meant, as most such pairs are in no list.
        rest = max(rest, 1 - sum(offer.probability for offer in completing(typed)))
        for _, word, probability in completing(back, _in_full(knowledge, front)):
            yield Offer(key_of(front + mark + word), front + mark + word, rest * probability)
    elif mark and language.possessive.startswith(mark + key_of(back)):
        offers = offers_after("")
        if offers.may_own(stem := key_of(front)):
            for key, word, _ in offers.first(query_for(front), _ALL):
                if key == stem:
                    yield Offer(key + language.possessive, word + language.possessive, rest)
    elif language.compound_links and not mark and rest > _WORTH_SEEKING:

        def is_head(key: str) -> bool:
            stems = (key.removesuffix(link) for link in language.compound_links)
            return any(stem in knowledge.words.vocabulary for stem in stems)

        cuts = range(len(typed) - _SHORTEST_TAIL, _SHORTEST_HEAD - 1, -1)
        cut = next((cut for cut in cuts if is_head(key_of(typed[:cut]))), None)
        if cut:
            # The last part says what kind of word it is, and a capital tells a noun.
            tail = typed[cut:].capitalize() if typed[0].isupper() else typed[cut:]
            head, word_filter = key_of(typed[:cut]), language.word_filter
            for key, _, probability in completing(tail):
                if word_filter.may_join(head + key):
                    yield Offer(head + key, typed[:cut] + key, rest * probability)


def _elided_names(knowledge: Knowledge, offers: Offers, typed: str, rest: float) -> list[Offer]:
    """Ulvanie, where the document or the profile has only d'Ulvanie."""
    prefix, context = key_of(typed), offers.evidence.context
    if len(prefix) < 2 or rest < _WORTH_SEEKING or bare(prefix)[:1] not in _AFTER_ELISION:
        return []
    starts = tuple(clitic + prefix for clitic in knowledge.model.language.front_clitics)
    keys = [key for key in context.out_of_vocabulary.values() if key.startswith(starts)]
    for table, start in product(context.writer.tables, starts):
        if span := table.starting_with(start):
            keys += table.keys(np.array(span[:_ALL]))
    allowed = filter(offers.allows, keys[:_ALL])
    spelled = filter(None, (offers.spell(knowledge.words.id_of(key)) for key in allowed))
    names = dict.fromkeys(word.spelling.partition("'")[2] for word in spelled)
    found = [name.upper() if typed.isupper() else name for name in names if name[:1].isupper()]
    return [Offer(key_of(name), name, rest / (1 + len(found))) for name in found]


def _in_full(knowledge: Knowledge, elided: str) -> str:
    """The commonest word that it may be short for, and a space. The same kinds of word follow."""
    vocabulary, frequency = knowledge.words.vocabulary, knowledge.mixture.frequency
    known = [elided + vowel for vowel in _ELIDED if key_of(elided + vowel) in vocabulary]
    best = max(known, key=lambda word: frequency.item(vocabulary.id_of(key_of(word))), default="")
    return best and best + " "
