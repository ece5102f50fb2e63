"""How likely each language is to come next, in text with spaces between its words.

This is a hidden Markov model. Its states are the candidate languages, then one for all others.
"""

from collections.abc import Iterable, Sequence
from math import exp, inf, sqrt
from operator import mul

import regex

from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.fingerprint import EDGE, Lookup
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.marks import SENTENCE_ENDS
from nplm_keyboard.text.segmenting import UNSPACED
from nplm_keyboard.text.tokeniser import Kind, chunk_tokens

Shares = tuple[float, ...]
_State = tuple[Shares, bool]  # and whether a sentence opens next

#: How much of a line is read, and of the lines before it.
_LINE_CHARACTERS, _PAST_CHARACTERS, _PAST_LINES = 160, 6000, 12
#: The part that is read of the caret's line moves on in steps of this many characters.
_STRIDE = 120
_LONGEST_WORD = 20
#: The weight of a change of language at a word and at a sentence.
_AT_WORD, _AT_SENTENCE = 5e-9, 1e-4
#: The chance that the language is chosen anew at the second line. Later lines learn their own.
_AT_LINE = 0.5
#: The least that a word counts for any language, beside 1 for the language that it fits best.
_LOAN, _NAME, _OPENING_NAME = 0.001, 0.5, 0.1
#: The same for a word in another script.
_ALIEN, _ALIEN_NAME = 1e-5, 0.01
#: And for the word being typed, which alone must not take away the help with its spelling.
_MISSPELLING = 0.008
#: So few letters that cost less than this in some language are too common there to be a slip.
_SHORT, _EVERYDAY = 3, 7.0
#: A capitalised word that opens a sentence may be a name if it costs more than this.
_COMMON = 9.0
#: What a letter and a word cost in a language of which nothing is known.
_ANY_LETTER, _ANY_WORD = 2.4, 0.5
#: There a word costs at most this much less, and this much more, than in the best known language.
_ODDNESS, _CHANCE = 3.5, 6.0
_REMEMBERED = 512
_CHUNK = regex.compile(rf"[^\s{UNSPACED}]+")
# Two short words inside a name, as in Hans van der Berg, go with its last part and say nothing.
_PARTICLES = r"(?<=\p{Lu}\p{Ll}+ )(?:[a-z]{2,3} ){2}(?=\p{Lu})"
_LAST_CHUNK = regex.compile(rf"(?:{_PARTICLES})?({_CHUNK.pattern})", regex.REVERSE)


def _normalised(weights: Iterable[float]) -> Shares:
    weights = list(weights)
    total = sum(weights)
    return tuple([weight / total for weight in weights])


def _is_safe_lead(shares: Shares, least: float) -> bool:
    """Whether no word that counts at least so much for the leader could take its lead."""
    second, best = sorted((0, *shares))[-2:]
    return best * least > second * (1 + _NAME)


class Identifier:
    """Its caches only save work: no result depends on an earlier call."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self._languages = languages
        self._fingerprints = [*map(Language.fingerprint, languages), None]
        self._costs = text_cache(_REMEMBERED, self._find_costs)
        self._chunk = text_cache(_REMEMBERED, self._read_chunk)
        self._line = text_cache(4 * _PAST_LINES, self._read_line)
        self._past = text_cache(4, self._read_past)
        self._next = text_cache(32, self._read_to_caret)

    def _find_costs(self, letters: str) -> list[tuple[float, bool]]:
        if len(letters) > 1:
            before = self._costs(letters[:-1])
        else:
            before = [(0.0 if one.writes(letters) else inf, True) for one in self._languages]
            before.append((0.0, True))
        lookup = Lookup.of(letters)
        return [
            known.extend(lookup, cost, listed)
            if known and cost < inf
            else (cost + _ANY_LETTER, False)
            for known, (cost, listed) in zip(self._fingerprints, before, strict=True)
        ]

    def _likelihoods(self, word: str, is_whole: bool, opens_sentence: bool) -> Shares:
        letters = (key_of(word) + EDGE * is_whole)[:_LONGEST_WORD]
        costs = [cost for cost, _ in self._costs(letters)]
        known = min(costs[:-1], default=inf)
        if known < inf:
            costs[-1] = min(max(costs[-1] + _ANY_WORD, known - _ODDNESS), known + _CHANCE)
        least = min(costs)
        is_name = word != word.lower() and (not opens_sentence or known > _COMMON)
        floor = (_OPENING_NAME if opens_sentence else _NAME) if is_name else _LOAN
        if not is_whole and word.isascii() and (known > _EVERYDAY or len(word) > _SHORT):
            floor = max(floor, _MISSPELLING)
        # A language can hold a word of another script, but cannot complete one.
        alien = (_ALIEN_NAME if is_name else _ALIEN) * is_whole
        return tuple([exp(least - cost) + floor if cost < inf else alien for cost in costs])

    def _read_chunk(self, chunk: str, opens_sentence: bool) -> Shares | None:
        words = [token.text for token in chunk_tokens(chunk) if token.kind is Kind.WORD]
        # Of several, all but one may be pieces of a code or of initials.
        word = max(words, key=len, default="")
        if not word or (len(word) == 1 and len(words) > 1):
            return None
        return self._likelihoods(word, True, opens_sentence)

    def _step(self, state: _State, chunk: str, drift: Shares | None) -> _State:
        """`drift` weighs the languages that it may change to. Without it, the line keeps to one."""
        shares, opens_sentence = state
        likelihoods = self._chunk(chunk, opens_sentence)
        opens_sentence = chunk[-1] in SENTENCE_ENDS or (opens_sentence and not likelihoods)
        if likelihoods:
            weights = list(map(mul, shares, likelihoods))
            change = (_AT_SENTENCE if opens_sentence else _AT_WORD) if drift else 0
            total = sum(weights)
            pairs = zip(weights, drift or shares, strict=True)
            shares = tuple([weight / total + change * pull for weight, pull in pairs])
        return shares, opens_sentence

    def of(self, text: str, prior: Shares) -> Shares:
        """Each language's weight for a text that is all in one."""
        is_cut = len(text) > _LINE_CHARACTERS
        state = prior, not is_cut
        for chunk in _CHUNK.findall(text[-_LINE_CHARACTERS:])[is_cut:]:
            state = self._step(state, chunk, None)
        return state[0]

    def _read_line(self, line: str) -> Shares:
        return self.of(line, (1.0,) * len(self._fingerprints))

    def _read_past(self, past: str, prior: Shares) -> Shares:
        """The shares at the start of the next line.

        The more often earlier lines changed language, the likelier that the next goes back to one.
        """
        lines = [line for line in past.splitlines() if line.strip()][-_PAST_LINES:]
        shares = last = prior
        visits, stays, changes = list(prior), 1 - _AT_LINE, _AT_LINE
        for number, line in enumerate(lines):
            now = _normalised(map(mul, shares, self._line(line[-_LINE_CHARACTERS - 1 :])))
            same = sum(map(mul, last, now)) if number else 1.0
            stays, changes, last = stays + same, changes + 1 - same, now
            # Squared, so that a doubtful line does little for the language that it may be in.
            visits = [max(visit, share**2) for visit, share in zip(visits, now, strict=True)]
            pairs = zip(now, _normalised(visits), strict=True)
            shares = _normalised(stays * n + changes * v * (1 - n) for n, v in pairs)
        return shares

    def _before_last(
        self, line: str, is_cut: bool, first: Shares, prior: Shares
    ) -> tuple[_State, str]:
        """The state before the line's last word, which was read a few keys ago; and that word."""
        last = _LAST_CHUNK.search(line)
        if not last or (is_cut and not last.start()):
            return (first, not is_cut), ""
        return self._next(line[: last.start()], is_cut, first, prior), last[1]

    def _read_to_caret(self, line: str, is_cut: bool, first: Shares, prior: Shares) -> _State:
        before, last = self._before_last(line, is_cut, first, prior)
        return self._step(before, last, tuple(map(sqrt, prior))) if last else before

    def at(self, settled: str, typed: str, prior: Shares) -> Shares:
        """Weights whose greatest is that of the language of the word at the caret."""
        cut = settled.rfind("\n") + 1
        skipped = max(0, len(settled) - cut - _LINE_CHARACTERS) // _STRIDE * _STRIDE
        line, past = settled[cut + skipped :], settled[max(0, cut - _PAST_CHARACTERS) : cut]
        place = line, skipped > 0, self._past(past, prior), prior
        if not typed:
            # A word's first key has most to do, so the last word waits if it could change nothing.
            (shares, _), _ = self._before_last(*place)
            if _is_safe_lead(shares, _ALIEN):
                return shares
        shares, _ = self._next(*place)
        if not typed[:1].isalpha():
            return shares
        leader = shares.index(max(shares))
        is_same_script = self._costs(key_of(typed)[:1])[leader][0] < inf
        if is_same_script and _is_safe_lead(shares, _LOAN):
            return shares
        opens_sentence = line.rstrip()[-1:] in SENTENCE_ENDS or not any(map(str.isalpha, line))
        likelihoods = self._likelihoods(typed, False, opens_sentence)
        # Text in another script says nothing about the language of this word.
        return tuple(map(mul, shares if is_same_script else prior, likelihoods))
