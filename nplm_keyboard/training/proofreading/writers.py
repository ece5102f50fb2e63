"""Simulated writers, from the careful to the very weak, who copy out correct text."""

from collections import defaultdict
from dataclasses import dataclass
from math import exp, sqrt
from random import Random

from nplm_keyboard.prediction.mistakes import CLOSES, LONGEST_FRAGMENT, OPENS, Habits, mark_ends
from nplm_keyboard.prediction.proofreading.known_words import KnownWords
from nplm_keyboard.prediction.proofreading.passage import read_passage
from nplm_keyboard.text.casing import Shape, bare, reshape
from nplm_keyboard.text.key_rows import next_keys
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.tokeniser import LINE, Kind, Token, tokenise
from nplm_keyboard.training.proofreading.habits import Lists, mistype, pairs_of

_ERROR_RATES = (0.003, 0.008, 0.02, 0.05, 0.08, 0.12, 0.18, 0.3)
_SHARES = (2.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1, 0.4)  # of all writers
_PLAIN = 0.035  # the most rare words in plain text
_RARE, _CONTENT_WORD, _FUNCTION_WORD = -11.5, -8.5, -5.5  # log frequencies
_LEAST_FREQUENCY = {1: -5, 2: -7, 3: -9.5}  # of a part that is written apart, by its length
_TRIES = 4
_LISTED_RATE = 0.14  # of the weak speller whom the lists of confusions describe
#: From this rate of errors up, capitals and marks suffer too, and jargon is rare.
WEAK = 0.04


@dataclass(frozen=True)
class Error:
    start: int
    end: int
    meant: str  # keys


class Writers:
    def __init__(self, words: KnownWords, language: Language, lists: Lists, habits: Habits) -> None:
        self._words, self._habits, self._endings = words, habits, lists.endings
        self._around, self._random = next_keys(language.key_rows), Random(0)
        self._commonest = words.commonest()
        usual = len(self._commonest) // 12
        self._unusual = [key for key in self._commonest[usual:] if key.isalpha() and len(key) > 2]
        self._misspellings = defaultdict(list)
        for meant, written in pairs_of(lists.misspellings):
            self._misspellings[meant].append(written)

    def draw_rate(self, text: str) -> float:
        """About what share of words some writer gets wrong. Weak spellers write plainer text."""
        words = [
            token for token in tokenise(text) if token.kind is Kind.WORD and token.text.islower()
        ]
        is_plain = sum(map(self._is_rare, words)) <= _PLAIN * len(words)
        return (max if is_plain else min)(self._random.choices(_ERROR_RATES, _SHARES, k=2))

    def copy(self, text: str, rate: float = _LISTED_RATE) -> tuple[str, list[Error]]:
        random, passage = self._random, read_passage(text)
        neglect = random.random() ** 2 if rate >= WEAK or random.random() < 0.2 else 0
        # Some writers who spell well enough still drop endings, or put one word for another.
        lapses = min(2 * rate, sqrt(rate * 0.06))
        dropping, muddling = (lapses * n * random.lognormvariate(0, 0.7) for n in (4, 0.25))
        copied, errors, done = "", [], 0
        attempts: dict[str, str] = {}  # writers tend to spell a word as they did before
        renamed: dict[str, str] = {}
        subjects: dict[str, str] = {}
        tokens = passage.tokens
        for place, token in enumerate(tokens):
            if passage.starts[place] < done:
                continue
            copied += text[done : passage.starts[place]]
            done = passage.end(place)
            if not passage.is_word[place]:
                is_dropped = (
                    token.key in (".", ",", "?", "“", "”", LINE) and random.random() < neglect
                )
                copied += " " if is_dropped else token.text
                continue
            if random.random() < 0.02 * neglect + 0.1 * rate:
                continue  # a word left out is no finding of ours, but it upsets its neighbours
            meant = written = token.key
            is_followed = place + 1 < len(tokens) and passage.follows_space[place + 1]
            if is_followed and random.random() < rate * self._joins(token, tokens[place + 1]):
                meant, done = f"{meant} {tokens[place + 1].key}", passage.end(place + 1)
                written = meant.replace(" ", "")
            elif self._is_rare(token) and self._is_name(token):
                meant = written = renamed.setdefault(meant, self._rename(meant))
            elif (subject := subjects.setdefault(meant, self._subject(meant))) != meant:
                meant = written = subject
            elif rate < WEAK and self._is_rare(token) and random.random() < 0.04:
                meant = written = renamed.setdefault(meant, self._jargon())
            elif meant in attempts and random.random() < (0.5 if len(meant) > 3 else 0.15):
                written = attempts[meant]
            elif bare(meant) != meant and random.random() < 0.8 * neglect:
                stem = self._words.cut_clitics(meant)[1]
                written = stem if stem != meant and random.random() < 0.25 else bare(meant)
            elif random.random() < dropping and (cut := self._with_other_ending(meant)):
                written = attempts[meant] = cut
            elif random.random() < muddling and (other := self._like_word(meant)):
                written = attempts[meant] = other
            else:
                written = attempts[meant] = self.write(meant, rate)
            shape = token.shape
            if passage.opens_sentence[place] and random.random() < 0.6 * neglect:
                shape = Shape.LOWER
            elif random.random() < (0.04 if shape is Shape.LOWER else 0.1) * neglect:
                shape = Shape.CAPITAL if shape is Shape.LOWER else Shape.LOWER
            shown = reshape(token.text if written == token.key else written, shape)
            if written != meant:
                errors.append(Error(len(copied), len(copied) + len(shown), meant))
            copied += shown
        return copied, errors

    def _with_other_ending(self, key: str) -> str | None:
        old, new = self._random.choice(self._endings or [("", "")])
        stem = key.removesuffix(old) + new
        is_changed = old and key.endswith(old) and len(stem) > 2
        return stem if is_changed and self._words.is_in_vocabulary(stem) else None

    def _like_word(self, key: str) -> str | None:
        """A slip that makes a common word, or two, is likelier to be made and left standing."""
        random = self._random
        for _ in range(_TRIES):
            slips = (key[: -random.choice((1, 1, 2))], mistype(key, self._around, random))
            slip = random.choice(slips) if random.random() < 0.4 else self._by_rule(key)
            if slip != key and self._is_common(slip):
                return slip
            if slip != key and len(key) > 5 and (halves := self._halves(slip)):
                return " ".join(random.choice(halves))
        return None

    def _joins(self, first: Token, second: Token) -> float:
        """How readily, against other errors, the space between two words is left out."""
        if self._words.is_in_vocabulary(first.key + second.key):
            return 0.2
        return 0.04 if len(first.key) <= 2 else 0.012

    def _is_rare(self, token: Token) -> bool:
        entry = self._words.get(token.key)
        return entry is not None and entry.log_frequency < _RARE

    def _is_name(self, token: Token) -> bool:
        entry = self._words.get(token.key)
        return entry is not None and entry.is_name

    def _is_function_word(self, key: str) -> bool:
        entry = self._words.get(key)
        return entry is not None and entry.log_frequency > _FUNCTION_WORD

    def _jargon(self) -> str:
        one, other = self._random.sample(self._commonest, 2)
        return one[: self._random.randint(3, 5)] + other[: self._random.randint(3, 5)]

    def _subject(self, key: str) -> str:
        """Real writers use words that the model does not expect, and keep to them."""
        entry = self._words.get(key)
        if entry and entry.log_frequency < _CONTENT_WORD and self._random.random() < 0.04:
            return min(self._random.sample(self._unusual, 4), key=len)
        return key

    def _rename(self, key: str) -> str:
        """Real writers know more names than the lexicon does."""
        while self._random.random() < 0.12:
            key = self._by_rule(key)
        return key

    def _halves(self, key: str) -> list[tuple[str, str]]:
        halves = [(key[:cut], key[cut:]) for cut in range(1, len(key) - 2)]
        return [pair for pair in halves if all(map(self._is_common, pair))]

    def write(self, key: str, rate: float) -> str:
        """One attempt at a word, by a writer who gets about `rate` of all words wrong."""
        if self._random.random() < (0.004 if self._is_function_word(key) else 0.0003):
            return f"{key} {key}"  # a lapse of attention, which good spellers have too
        for written, cost in self._habits.confusions.get(key, {}).items():
            if self._random.random() < min(exp(-cost) * rate / _LISTED_RATE, 0.6):
                return written
        is_wrong = self._random.random() < rate * self._difficulty(key)
        return self.miswrite(key, rate) if is_wrong else key

    def _difficulty(self, key: str) -> float:
        """How readily it is got wrong, against the average word."""
        if not (entry := self._words.get(key)):
            return 0
        by_kind = (bare(key) != key) + bool(self._halves(key))
        return (min(0.04 * len(key) ** 2, 1.8) + by_kind) * (0.7 if entry.is_name else 1)

    def miswrite(self, key: str, rate: float) -> str:
        random, is_word = self._random, self._words.is_in_vocabulary
        draw = random.random
        if (halves := self._halves(key)) and draw() < 0.5:
            first, second = random.choice(halves)
            return f"{first} {self._by_rule(second) if draw() < 0.2 else second}"
        if bare(key) != key and draw() < 0.6:
            return bare(key)
        if len(key) < 2:
            return key
        stems = [key.removesuffix(old) + new for old, new in self._endings if key.endswith(old)]
        if (stems := [stem for stem in stems if len(stem) > 1 and is_word(stem)]) and draw() < 0.15:
            return random.choice(stems)
        if key in self._misspellings and draw() < 0.35:
            return random.choice(self._misspellings[key])
        if draw() < (0.1 if rate >= WEAK else 0.4) or not self._habits.fragments:
            return mistype(key, self._around, random)
        written = self._by_rule(key)
        while draw() < min((0.02 + rate / 3) * len(key), 0.6):
            written = self._by_rule(written)
        return written

    def _is_common(self, key: str) -> bool:
        entry = self._words.get(key)
        least = _LEAST_FREQUENCY.get(len(key), -11)
        return entry is not None and not entry.is_name and entry.log_frequency > least

    def _by_rule(self, key: str) -> str:
        word, fragments = mark_ends(key), self._habits.fragments
        choices = [
            (start, length, written, exp(-cost))
            for length in range(1, LONGEST_FRAGMENT + 1)
            for start in range(len(word) - length + 1)
            for written, cost in fragments.get(word[start : start + length], {}).items()
        ]
        if not choices:
            return key
        start, length, written, _ = self._random.choices(choices, [c[-1] for c in choices])[0]
        return (word[:start] + written + word[start + length :]).strip(OPENS + CLOSES + "'") or key
