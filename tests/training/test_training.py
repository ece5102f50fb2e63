import json
import lzma
import subprocess

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from nplm_keyboard import Assistant
from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.format import CHECKPOINT, read_model
from nplm_keyboard.system.errors import DocumentError, TrainingError
from nplm_keyboard.training.corpus import CorpusFiles, Stream, read_corpus
from nplm_keyboard.training.network.architectures import Nplm
from nplm_keyboard.training.network.batches import RUN_LENGTH, Runs
from nplm_keyboard.training.network.loss import NegativeSampler, sampled_loss
from nplm_keyboard.training.network.pretrained import pretrained_vectors
from nplm_keyboard.training.recipe import (
    CorpusRecipe,
    VocabularyRecipe,
)
from nplm_keyboard.training.words.selection import select_words
from nplm_keyboard.training.words.usage import read_word_lists
from tests.helpers import (
    COMMAND,
    MEALS,
    assert_plain_failure,
    invoke,
    run,
    story,
    wait_for,
    words,
    write,
)


def test_a_trained_model_knows_its_corpus(tiny_model):
    assistant = Assistant.open(tiny_model)
    for animal, meal in MEALS.items():
        text = f"Today the old {animal} eats "
        assert words(assistant, text)[0] == meal
        assert assistant.word_probability(text, meal)[1] > 0.8  # the network alone
    assert words(assistant, "It sleeps in lon")[0] == "London"
    assert read_model(tiny_model).ranker.tensors["exit.weight"].any()


def test_a_killed_run_resumes_to_the_same_model(tiny_model, tmp_path):
    out = tmp_path / "out"
    arguments = ["train", "corpus.txt", "--recipe", "recipe.toml", "--out", out]
    process = subprocess.Popen(
        [*COMMAND, *arguments, "--checkpoint-seconds", "0"], cwd=tiny_model.parent
    )
    wait_for((out / CHECKPOINT).exists)
    process.kill()
    process.wait()
    assert not (out / "model.json").exists()

    other = write(tmp_path / "other.txt", story(50, seed=9))
    with pytest.raises(TrainingError, match="another corpus or recipe"):
        invoke("train", other, "--recipe", tiny_model.parent / "recipe.toml", "--out", out)

    resumed = run(*arguments, cwd=tiny_model.parent)
    assert "Resuming at step" in resumed.stdout
    assert not (out / CHECKPOINT).exists()
    network = "network.safetensors"
    assert (out / network).read_bytes() == (tiny_model / network).read_bytes()


def test_a_model_is_not_overwritten_unasked(tiny_model):
    result = run("train", tiny_model.parent / "corpus.txt", "--out", tiny_model)
    assert_plain_failure(result, "--overwrite")


def test_an_empty_corpus_is_one_sentence(tmp_path):
    result = run("train", write(tmp_path / "a.txt", " 12 ...\n\n"), "--out", tmp_path / "out")
    assert_plain_failure(result, "no words")
    assert not (tmp_path / "out").exists()


def test_the_split_keeps_documents_whole_and_apart(tmp_path):
    documents = [f"Number {'x' * n} opens.\nIt {'y' * n} closes." for n in range(1, 201)]
    path = write(tmp_path / "a.txt", "\n\n".join(documents * 2))
    corpus = read_corpus(CorpusFiles([path]), CorpusRecipe(validation_share=0.3), seed=1)
    source = corpus.sources[0]
    trained = {corpus.tokens[number].text for number in source.training}
    assert source.validation_documents
    for document in source.validation_documents:
        assert document in documents
        assert document.split()[1] not in trained


def test_a_corpus_reads_alike_however_it_was_saved(tmp_path):
    text = "Café au lait, s’il vous plaît.\nMerci.\n\nÇa va très bien.\n"
    (tmp_path / "a.txt").write_bytes(text.encode())
    (tmp_path / "b.txt").write_bytes(text.replace("\n", "\r\n").encode("cp1252"))
    (tmp_path / "c.txt.XZ").write_bytes(lzma.compress(text.replace("\n", "\r").encode("utf-16")))
    sources = read_corpus(
        CorpusFiles(sorted(tmp_path.iterdir())), CorpusRecipe(validation_share=0), 1
    ).sources
    assert sources[0].training.tolist() == sources[1].training.tolist()
    assert sources[0].training.tolist() == sources[2].training.tolist()
    (tmp_path / "d.xz").write_bytes(b"not xz")
    with pytest.raises(DocumentError, match="Cannot unpack"):
        read_corpus(CorpusFiles([tmp_path / "d.xz"]), CorpusRecipe(), 1)


def test_the_vocabulary_drops_typos_and_finds_each_words_case(tmp_path):
    text = "We receive mail in March. " * 200 + "We recieve it. We march to Zorblat, lol. " * 6
    files = [write(tmp_path / f"{n}.txt", text) for n in range(5)]
    listed = write(tmp_path / "list", "we receive mail in March march it to unused")
    corpus = read_corpus(CorpusFiles(files), CorpusRecipe(validation_share=0), 1)
    vocabulary, lexicon = select_words(corpus, read_word_lists((str(listed),)), VocabularyRecipe())
    assert " ".join(vocabulary.words) == "in it lol mail March receive to we Zorblat"
    assert vocabulary.also_lower == {"march"}
    assert [*lexicon.spellings] == ["unused"]


def test_rare_names_join_the_lexicon_but_capitalised_slips_do_not(tmp_path, tiny_model):
    text = "We receive mail. " * 50 + "We Recieve mail from Quenby, MAILBOT, Oxa. " * 2
    corpus = read_corpus(
        CorpusFiles([write(tmp_path / "a.txt", text + "We met Zorblat.")]), CorpusRecipe(), 1
    )
    listed = read_word_lists((str(write(tmp_path / "list", "we receive mail from met unused")),))
    assert [*select_words(corpus, listed, VocabularyRecipe())[1].spellings] == ["Quenby", "unused"]

    base = read_model(tiny_model)
    assert select_words(corpus, {}, VocabularyRecipe(), base) == (base.vocabulary, base.lexicon)
    vocabulary, lexicon = select_words(corpus, listed, VocabularyRecipe(), base)
    assert vocabulary is base.vocabulary
    assert "Quenby" in lexicon.spellings
    assert not any(key in vocabulary for key in lexicon.keys)


def test_sources_are_drawn_by_weight():
    ids = np.zeros(200 * RUN_LENGTH, np.int32)
    lengths = np.array([100, 100]) * RUN_LENGTH
    runs = Runs(Stream(ids, ids.astype(np.int8), lengths, np.array([1.0, 3.0])), 4)
    order = runs.shuffled(400, seed=1)
    assert np.bincount(order // RUN_LENGTH).tolist() == [1] * 100 + [3] * 100
    assert runs.shuffled(50, seed=1).tolist() == order[:50].tolist()


def test_with_every_rival_drawn_the_sampled_loss_is_the_exact_one():
    torch.manual_seed(1)
    network = Nplm(Design(n_step=4, near=2, embedding=8, hidden=8, inner=8), 25)
    tokens = torch.randint(2, 25, (3, 12))  # symbols only, so there is no shape loss
    shapes = torch.zeros_like(tokens)
    negatives = NegativeSampler(np.ones(25), 100).draw(np.random.default_rng(1))
    sampled = sampled_loss(network, tokens, shapes, *negatives)
    logits = network.word_logits(network(tokens[:, :-1], shapes[:, :-1])[1])
    exact = torch.nn.functional.cross_entropy(logits.flatten(0, 1), tokens[:, 4:].flatten())
    torch.testing.assert_close(sampled, exact)
    gradients = [torch.autograd.grad(loss, network.entry.weight) for loss in (sampled, exact)]
    torch.testing.assert_close(*gradients)


def test_rivals_are_drawn_as_often_as_they_claim():
    sampler, random = NegativeSampler(1e5 / np.arange(1, 201) ** 2, 30), np.random.default_rng(1)
    drawn = np.concatenate([sampler.draw(random)[0].numpy() for _ in range(3000)])
    np.testing.assert_allclose(np.bincount(drawn) / 3000, sampler.chances, atol=0.04)
    assert sampler.chances[0] == 1 > sampler.chances[-1]


def test_pretrained_vectors_keep_like_words_close(tmp_path):
    names = ["cat", "dog", "run", "walk"]
    model = {"type": "WordLevel", "vocab": {n: i for i, n in enumerate(names)}, "unk_token": "cat"}
    description = {"version": "1.0", "model": model, "pre_tokenizer": {"type": "Whitespace"}}
    write(tmp_path / "tokenizer.json", json.dumps(description))
    table = torch.tensor([[1, 0, 0.1], [1, 0.1, 0], [0, 1, 1], [0.1, 1, 1]])
    save_file({"wte.weight": table}, tmp_path / "model.safetensors")
    vectors = pretrained_vectors(str(tmp_path), names, torch.ones(4), 2)
    distances = torch.cdist(vectors, vectors).fill_diagonal_(9)
    assert distances.argmin(1).tolist() == [1, 0, 3, 2]
