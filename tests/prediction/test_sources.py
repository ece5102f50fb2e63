"""What each source says, against plain counting, and how a new one joins."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.model.indexing import build_segment
from nplm_keyboard.model.memory import HOLDERS, SLOTS, Memory, Sentence, hash_keys
from nplm_keyboard.prediction.context import TokenReader
from nplm_keyboard.prediction.evidence import query_for
from nplm_keyboard.prediction.predictor import Predictor, ranker_for
from nplm_keyboard.prediction.source import Reading
from nplm_keyboard.prediction.sources import SOURCES
from nplm_keyboard.prediction.writer import Writer
from nplm_keyboard.text.caret import Caret

WORDS = ["cat", "dog", "hen", "zedzed", "yonyon"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=3, max_size=40)


@pytest.fixture(scope="module")
def predictor(english_model):
    return Predictor(english_model)


def counts(predictor, text, source, keys):
    """A source's features by name, with the log of each count undone."""
    evidence = predictor.evidence(text)
    rows = evidence.describe(query_for(""), [predictor.words.id_of(key) for key in keys])
    return {
        name.removeprefix(f"{source}."): np.rint(np.expm1(row) / 8).tolist()
        for name, row in zip(predictor.features, rows, strict=True)
        if name.startswith(source)
    }


def followers(written, context):
    """How often each of WORDS comes after `context`."""
    size = len(context)
    after = [word for n, word in enumerate(written[size:]) if written[n : n + size] == context]
    return [after.count(word) for word in WORDS]


@given(TEXTS, st.sampled_from([1, 40]))
def test_the_documents_tallies(predictor, written, times):
    written = written * times
    found = counts(predictor, " ".join(written), "document", WORDS)
    for length, name in enumerate(["uses", "after_last", "after_two", "after_three"]):
        assert found[name] == followers(written, written[len(written) - length :])


def test_a_capital_counts_only_where_it_was_a_choice(predictor):
    found = counts(predictor, "Zedzed a Zedzed b ZEDZED c zedzed Zedzed. Zedzed", "document", WORDS)
    assert [found[shape][3] for shape in ("lower", "capital", "upper")] == [1, 2, 1]


@given(st.lists(TEXTS, min_size=1, max_size=5), TEXTS, st.integers(0, 5))
def test_the_memorys_tallies_however_it_is_cut_into_segments(predictor, past, written, cut):
    stored = [Sentence(n, n, True, " ".join(text)) for n, text in enumerate(past)]
    predictor.use_writer(Writer(Memory([build_segment(stored[:cut]), build_segment(stored[cut:])])))
    found = counts(predictor, " ".join(written), "memory", WORDS)
    predictor.use_writer(Writer())
    for length, uses in enumerate(["uses", "after_1", "after_2", "after_3"]):
        each = np.array([followers(text, written[len(written) - length :]) for text in past])
        assert found[uses] == each.sum(0).tolist()
        documents = f"documents_{length}" if length else "documents"
        assert found[documents] == (each > 0).sum(0).tolist()


def features(predictor, text, name, keys=("the",)):
    ids = [predictor.words.id_of(key) for key in keys]
    return predictor.evidence(text).describe(query_for(""), ids)[predictor.features.index(name)]


def test_likeness_tells_the_writers_subject_and_is_not_fooled_by_a_stored_draft(english_model):
    predictor = Predictor(english_model)
    own, other = "The turbine gasket leaks coolant ", "The violin sonata needs rehearsal "
    stored = [Sentence(n, n, True, own) for n in range(5)] + [Sentence(5, 5, True, other)]
    predictor.use_writer(Writer(Memory([build_segment(stored)])))
    assert features(predictor, own, "likeness.whole") > 0
    assert features(predictor, other, "likeness.whole") < 0


@given(st.lists(TEXTS.map(lambda text: text[:4]), min_size=1, max_size=30), st.integers(0, 9000))
def test_a_word_lists_the_latest_documents_that_hold_it(past, first):
    memory = Memory(
        [build_segment(Sentence(n, n, True, " ".join(text)) for n, text in enumerate(past, first))]
    )
    slots, sizes = memory.holders(memory.look_up(hash_keys(WORDS))).tolist()
    for word, *listed in zip(WORDS, slots, sizes, strict=True):
        holders = [(1 + n % (SLOTS - 1), len({*t})) for n, t in enumerate(past, first) if word in t]
        assert [*zip(*listed, strict=True)] == [*holders[::-1], *[(0, 0)] * HOLDERS][:HOLDERS]


@pytest.mark.parametrize("cut", [0, 1, 3])
def test_a_word_is_related_through_a_stored_document_that_it_shares(english_model, cut):
    past = ["turbine gasket coolant", "violin sonata rehearsal", *["a parcel came"] * 9]
    stored = [Sentence(n, n, True, text) for n, text in enumerate(past)]
    predictor, keys = Predictor(english_model), ["coolant", "rehearsal", "unstored"]
    predictor.use_writer(Writer(Memory([build_segment(stored[:cut]), build_segment(stored[cut:])])))

    def related(text):
        return features(predictor, text, "likeness.related", keys)

    assert np.sign(related("The turbine needs ")).tolist() == [1, 0, 0]
    assert np.sign(related("The violin needs ")).tolist() == [0, 1, 0]
    assert related("The turbine gasket needs ")[0] > related("The turbine needs ")[0]


def test_a_tuned_network_is_heard_beside_the_models_own(english_model):
    predictor, text, keys = Predictor(english_model), "I would like some ", ["tea", "help"]
    general, untuned = features(predictor, text, "general.network", keys), words_at(predictor, text)
    bias = english_model.network["word_bias"].copy()
    bias[predictor.words.id_of("tea")] += 5
    predictor.use_tuned(english_model.network | {"word_bias": bias})
    tea, help_ = features(predictor, text, "tuned.lead", keys)
    assert tea - help_ == pytest.approx(5, abs=0.01)
    assert features(predictor, text, "general.network", keys).tolist() == general.tolist()
    assert "tea" in set(words_at(predictor, text)) - set(untuned)
    predictor.use_tuned(None)
    assert words_at(predictor, text) == untuned


def words_at(predictor, text):
    return [one.word for one in predictor.suggest(Caret(text, ""), 5)]


@pytest.mark.parametrize("typed", ["", "t", "Zorb", "recie"])
def test_a_ranking_sums_to_one(predictor, typed):
    _, forms, rest = predictor.evidence("I met Zorblat. Then ").rank(query_for(typed))
    assert forms.sum() + rest == pytest.approx(1, abs=1e-4)


class Rhyme(Reading):
    """A whole source: it proposes what rhymes with the last word."""

    features = ("rhyme.does",)

    def __init__(self, knowledge):
        self.words = knowledge.words

    def read(self, context):
        self.ending = context.last_keys[-1][-4:]
        return self

    def propose(self, query):
        return [self.words.id_of("l" + self.ending)]

    def describe(self, query, candidates, out):
        out[0] = [key == "l" + self.ending for key in candidates.keys]


def test_a_new_source_is_one_class_and_one_entry_in_the_list(predictor, english_model):
    def first(model):
        return Predictor(model, (*SOURCES, Rhyme)).suggest(Caret("A sudden fright ", ""), 1)[0].word

    # Until a ranker has been fitted on it, it changes nothing.
    assert first(english_model) == predictor.suggest(Caret("A sudden fright ", ""), 1)[0].word
    old = english_model.ranker
    tensors = dict(old.tensors)
    for name, weight in (("direct.weight", 20), ("entry.weight", 0)):
        tensors[name] = np.pad(tensors[name], ((0, 0), (1, 0)), constant_values=weight)
    fitted = replace(old, features=(*Rhyme.features, *old.features), tensors=tensors)
    assert first(replace(english_model, ranker=fitted)) == "light"


def test_a_models_own_ranker_is_kept_unless_a_whole_source_is_new_to_it(predictor, english_model):
    def keeps(*left_out):
        fitted = tuple(name for name in predictor.features if not name.startswith(left_out))
        own = replace(english_model.ranker, features=fitted)
        return ranker_for(replace(english_model, ranker=own), predictor.features) is own

    assert keeps("likeness.related")
    assert not keeps("likeness.")


@given(st.lists(st.sampled_from(["It ", "a ", "cat. ", "Dr. ", "\n", " ", "x" * 500, "好。"])))
def test_a_text_read_from_remembered_stretches_is_as_if_read_whole(predictor, pieces):
    reader, text = TokenReader(predictor.words), "".join(pieces * 3)
    for part in (text[:-1], text, text[2:]):
        again, whole = reader.read_again(part), reader.read(part)
        assert again.ids.tolist() == whole.ids.tolist()
        assert again.mid_sentence.tolist() == whole.mid_sentence.tolist()


def test_the_bundled_ranker_was_fitted_on_every_feature(predictor, english_model):
    assert english_model.ranker.features == predictor.features
