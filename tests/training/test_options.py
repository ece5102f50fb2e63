import json
import random
import shutil
from itertools import pairwise

import pytest

from nplm_keyboard import Assistant
from nplm_keyboard.model.format import read_model
from nplm_keyboard.model.units import Unit
from nplm_keyboard.system.errors import TrainingError, UserError
from nplm_keyboard.training.choices import make_recipe, parse_settings
from nplm_keyboard.training.corpus import CorpusFiles, Split, read_corpus
from nplm_keyboard.training.network.schedules import rate_factor
from nplm_keyboard.training.recipe import CorpusRecipe, Curve, Schedule
from tests.helpers import invoke, story, words, write


@pytest.fixture
def corpus(tmp_path):
    return write(tmp_path / "corpus.txt", story(600, seed=1))


def gibberish(lines, seed=1):
    choose = random.Random(seed)
    known = ["".join(choose.choices("abcdefgh", k=5)) for _ in range(200)]
    return [" ".join(choose.choices(known, k=6)).capitalize() + "." for _ in range(lines)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--architecture ngram --hidden 8", "no use for network.hidden"),
        ("--architecture ngram --passes 2", "no use for schedule.passes"),
        ("--architecture ngram --no-mix", "cannot do without"),
        ("--architecture lstm --direct", "no use for network.direct"),
        ("--architecture gru --layers 0", "at least one layer"),
        ("--no-mix --order 3", "no use for blend.ngram_order"),
        ("--unit char --tokenised", "cannot go with"),
        ("--passes 2 --set schedule.tokens=9", "not both"),
        ("--passes 0", "above 0"),
        ("--n-step 2 --set network.near=3", "larger than n_step"),
        ("--dropout 1", "dropout"),
        ("--learning-rate nan", "learning_rate"),
        ("--seed 4294967296", "seed"),
        ("--set sede=1", "sede"),
        ("--set [", "TOML"),
        ("--min-count 99999", "lower --min-count"),
        ("--hidden 4096 --layers 64", "the limit is"),
        ("--test CORPUS", "both training and test"),
        ("--learning-rate 1e30", "diverged"),
        ("--learning-rate 30", "diverged"),
    ],
)
def test_a_run_that_cannot_work_says_why_and_leaves_no_model(corpus, tmp_path, options, cause):
    options = [corpus if part == "CORPUS" else part for part in options.split()]
    with pytest.raises(TrainingError, match=cause):
        invoke("train", corpus, "--out", tmp_path / "out", *options)
    assert not list(tmp_path.glob("out/*"))


def test_no_file_of_a_model_is_replaced_unasked(corpus, tmp_path):
    mine = write(tmp_path / "vocabulary.json", "mine")
    with pytest.raises(TrainingError, match="--overwrite"):
        invoke("train", corpus, "--out", tmp_path, "--architecture", "ngram")
    assert mine.read_text() == "mine"
    invoke("train", corpus, "--out", tmp_path, "--architecture", "ngram", "--overwrite")
    assert "cat" in read_model(tmp_path).vocabulary


def test_defaults_grow_with_the_corpus():
    sizes = [12, 50_000, 1_000_000, 10_000_000, 60_000_000]
    recipes = [make_recipe({}, size) for size in sizes]
    assert all(a.network.hidden < b.network.hidden for a, b in pairwise(recipes))
    passes = [recipe.schedule.tokens / size for recipe, size in zip(recipes, sizes, strict=True)]
    assert passes == sorted(passes, reverse=True)


@pytest.mark.parametrize("separator", ["\n\n", "\n", " "])
def test_the_split_is_seeded_80_10_10_however_the_text_is_laid_out(tmp_path, separator):
    files = CorpusFiles([write(tmp_path / "a.txt", separator.join(gibberish(2000)))])
    first, again, other = (
        read_corpus(files, CorpusRecipe(), seed).sources[0] for seed in (1, 1, 2)
    )
    shares = [len(first.splits[split]) / 16_000 for split in Split]
    assert shares == pytest.approx([0.8, 0.1, 0.1], abs=0.03)
    assert first.validation_documents == again.validation_documents != other.validation_documents


def test_a_tiny_corpus_is_all_trained_on_however_often_it_repeats(tmp_path):
    files = CorpusFiles([write(tmp_path / "a.txt", "\n".join(gibberish(60) * 100))])
    splits = read_corpus(files, CorpusRecipe(), 1).sources[0].splits
    assert [len(splits[split]) for split in Split] == [48_000, 0, 0]


def test_overfitting_stops_the_run_and_the_best_step_is_kept(tmp_path):
    corpus = write(tmp_path / "a.txt", "\n".join(gibberish(700)))
    options = "--architecture nplm-2003 --dropout 0 --learning-rate 0.02 --passes 60 --patience 2"
    said = invoke("train", corpus, "--out", tmp_path / "out", "--no-mix", *options.split())
    seen = [float(line[-6:-1]) for line in said.splitlines() if "validation loss" in line]
    assert len(seen) < 10
    assert seen[-1] > min(seen) + 0.05
    kept = read_model(tmp_path / "out").training.losses["validation"]["network"]
    assert kept == pytest.approx(min(seen), abs=0.01)


def test_given_files_tokenised_text_and_min_count(tmp_path):
    lines = "Mr. Ray paid 12 <unk> ``\nMr. Ray paid 12 ex-cons ``\nMr. Ray sang ex-cons\n"
    files = [write(tmp_path / "a.txt", lines), "--tokenised", "--min-count", 2]
    files += ["--valid", write(tmp_path / "v.txt", "Mr. Ray left left left")]
    files += ["--test", write(tmp_path / "t.txt", "Ray paid")]
    said = invoke("train", *files, "--architecture", "ngram", "--out", tmp_path / "out")
    assert "19 training, 6 validation, 3 test" in said
    assert said.count("Test loss") == 1
    model = read_model(tmp_path / "out")
    assert model.unit is Unit.TOKEN
    assert [word.lower() for word in model.vocabulary.words] == "12 `` ex-cons mr. paid ray".split()  # noqa: SIM905
    assistant = Assistant.open(tmp_path / "out")
    assert not {"12", "``"} & set(words(assistant, "Ray paid ", 20))
    assert words(assistant, "Ray san")[0] == "sang"  # too rare to predict, but still completed


@pytest.mark.parametrize(
    ("curve", "factors"),
    [
        (Curve.CONSTANT, [1, 1, 1]),
        (Curve.LINEAR, [1, 0.5 / 0.7, 0.25 / 0.7]),
        (Curve.STEP, [1, 0.1, 0.01]),
        (Curve.EXPONENTIAL, [0.316, 0.1, 0.0316]),
        (Curve.COSINE, [0.854, 0.5, 0.146]),
    ],
)
def test_schedules(curve, factors):
    found = [rate_factor(Schedule(curve=curve), step, 1000) for step in (0, 250, 500, 750)]
    assert found == pytest.approx([0.02, *factors], rel=0.01)


def test_training_goes_on_from_a_model(tiny_model, corpus, tmp_path):
    options = [corpus, "--start-from", tiny_model, "--out", tmp_path / "out", "--passes", 0.1]
    with pytest.raises(TrainingError, match="hidden 32, not 8"):
        invoke("train", *options, "--hidden", 8)
    invoke("train", *options, "--learning-rate", 1e-5)
    base, later = read_model(tiny_model), read_model(tmp_path / "out")
    assert later.training.tokens > base.training.tokens
    assert later.training.losses["test"]["network"] < base.training.losses["test"]["network"] + 0.1


def test_a_model_keeps_the_rules_and_filter_of_the_one_it_started_from(
    tiny_model, corpus, tmp_path
):
    base, out = shutil.copytree(tiny_model, tmp_path / "base"), tmp_path / "out"
    write(base / "language.toml", 'code = "de"')
    write(base / "word_filter.toml", 'barred = "hay"')
    invoke("train", corpus, "--start-from", base, "--out", out, "--passes", 0.1)
    assert read_model(out).language.capitalises_nouns
    assert "hay" not in invoke("suggest", "Today the old horse eats ", "--model", out)


def test_a_setting_may_be_a_word_without_quotes():
    settings = [
        "network.architecture=lstm",
        "a.b = org/gpt-2",
        "blend.mix=false",
        "seed=2",
        'c="x"',
    ]
    assert [*parse_settings(settings).values()] == ["lstm", "org/gpt-2", False, 2, "x"]


def test_find_lr_recommends_a_rate_that_trains(corpus, tmp_path):
    options = [corpus, "--architecture", "nplm-2003", "--no-mix"]
    rate = invoke("find-lr", *options, "--plot", tmp_path / "lr.svg").split()[2]
    assert "<svg" in (tmp_path / "lr.svg").read_text()
    invoke("train", *options, "--learning-rate", rate, "--passes", 15, "--out", tmp_path / "out")
    assert read_model(tmp_path / "out").training.losses["test"]["network"] < 1
    with pytest.raises(UserError, match=r"\.png"):
        invoke("find-lr", corpus, "--plot", corpus)


def test_a_model_of_characters_samples_completes_and_scores(tmp_path):
    names = ["Anna", "Anton", "Zoë", "Mary Jo"]
    corpus, out = write(tmp_path / "a.txt", "\n".join(names)), tmp_path / "out"
    invoke("train", corpus, "--unit", "char", "--architecture", "nplm-2003", "--out", out)
    drawn = invoke("sample", "--model", out, "-n", 30, "--seed", 1, "--top-k", 3)
    assert set(names) <= set(drawn.splitlines())
    assistant = Assistant.open(out)
    assert set(words(assistant, "An", 2)) == {"Anna", "Anton"}
    assistant.forget("Anna")
    assert "Anna" not in words(assistant, "An")
    (report,) = json.loads(invoke("evaluate", corpus, "--model", out, "--json"))
    assert report["keystroke_savings"] > 20
