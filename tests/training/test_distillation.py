import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from nplm_keyboard import Assistant
from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.vocabulary import START_ID, Vocabulary
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.corpus import CorpusFiles, Split
from nplm_keyboard.training.inputs import prepare
from nplm_keyboard.training.network.architectures import Nplm
from nplm_keyboard.training.network.distillation import LABELLED_RUN, LabelledCorpus
from nplm_keyboard.training.network.loss import full_loss
from nplm_keyboard.training.network.teacher import load_teacher
from tests.helpers import MEALS, invoke, story, write

WIDTH = 16


@pytest.fixture
def roberta(tmp_path):
    """An untrained model of one layer, in the published files' layout."""
    names = ["<unk>", "<s>", "<mask>", *sorted(set(story(50, 1).replace(".", " . ").split()))]
    vocabulary = {name: number for number, name in enumerate(names)}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "<unk>"}
    description = {"version": "1.0", "model": model, "pre_tokenizer": {"type": "WhitespaceSplit"}}
    write(tmp_path / "tokenizer.json", json.dumps(description))
    config = {"hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 1}
    write(tmp_path / "config.json", json.dumps(config))
    torch.manual_seed(0)
    rows = {"word": len(names), "position": 200, "token_type": 1}
    tensors = {
        f"roberta.embeddings.{name}_embeddings.weight": torch.randn(count, WIDTH) / 4
        for name, count in rows.items()
    }
    layer = "roberta.encoder.layer.0"
    linears = [f"{layer}.attention.self.{name}" for name in ("query", "key", "value")]
    linears += [f"{layer}.{name}.dense" for name in ("attention.output", "intermediate", "output")]
    norms = [f"{layer}.{name}.LayerNorm" for name in ("attention.output", "output")]
    modules = {name: torch.nn.Linear(WIDTH, WIDTH) for name in (*linears, "lm_head.dense")}
    for name in (*norms, "roberta.embeddings.LayerNorm", "lm_head.layer_norm"):
        modules[name] = torch.nn.LayerNorm(WIDTH)
    for name, module in modules.items():
        tensors |= module.state_dict(prefix=f"{name}.")
    save_file(tensors, tmp_path / "model.safetensors")
    return tmp_path


@pytest.mark.parametrize("masked", [False, True])
def test_the_teacher_sees_only_earlier_words_of_the_same_document(roberta, masked):
    vocabulary = Vocabulary(sorted(MEALS))
    teacher = load_teacher(str(roberta), vocabulary, 1, masked)
    one, other = map(vocabulary.id_of, sorted(MEALS)[:2])

    def places_swayed_by(place):
        tokens = torch.tensor([[one, one, START_ID, one, one, one]]).repeat(2, 1)
        tokens[1, place] = other
        before, after = teacher.queries(tokens, torch.zeros_like(tokens))
        return ((before - after).abs().amax(1) > 1e-5).nonzero()[:, 0].tolist()

    assert places_swayed_by(0) == [0, 1]
    assert places_swayed_by(4) == [4, 5]


def test_a_network_learns_the_corpus_from_a_teacher_alone(roberta, tmp_path):
    recipe = f"""
        [teacher]
        model = {json.dumps(str(roberta))}
        masked = false
        tokens = 160_000
        batch_tokens = 256
        learning_rate = 0.01
        dropout = 0
        variants = 1
        truth_share = 0
        [schedule]
        tokens = 30_000
        [blend]
        words = 1
    """
    corpus, out = write(tmp_path / "corpus.txt", story(200, 1)), tmp_path / "out"
    invoke("train", corpus, "--recipe", write(tmp_path / "recipe.toml", recipe), "--out", out)
    assistant = Assistant.open(out)
    for animal, meal in MEALS.items():
        assert assistant.word_probability(f"Today the old {animal} eats ", meal)[1] > 0.5


def test_labels_follow_the_teachers_probabilities(tmp_path):
    choices = {"teacher.model": "any", "teacher.variants": 0, "teacher.truth_share": 0}
    inputs = prepare(CorpusFiles([write(tmp_path / "corpus.txt", story(50, 1))]), choices)
    teacher = Nplm(inputs.recipe.network, len(inputs.vocabulary))
    chances = torch.zeros(len(inputs.vocabulary)).index_put(
        [torch.tensor([-1, -2])], torch.tensor([0.75, 0.25])
    )
    with torch.no_grad():
        teacher.words.zero_()
        teacher.word_bias.copy_(chances.log().clamp(min=-50)[:, None])
    starts = np.arange(0, len(inputs.streams[Split.TRAINING].ids), LABELLED_RUN)
    LabelledCorpus(teacher, inputs).loss(teacher, starts, np.random.default_rng(0)).backward()
    # A network that agrees with its labels has nothing to learn.
    assert teacher.word_bias.grad.abs().max() < 1e-3


def test_another_kind_of_model_is_refused_as_a_teacher(roberta):
    save_file({"wte.weight": torch.zeros(99, WIDTH)}, roberta / "model.safetensors")
    with pytest.raises(TrainingError, match="is no RoBERTa model"):
        load_teacher(str(roberta), Vocabulary(["cat"]), 1, True)


def test_the_full_loss_has_the_value_and_gradient_of_cross_entropy():
    torch.manual_seed(0)
    network = Nplm(Design(embedding=6), 43)
    query, labels = torch.randn(9, 6, requires_grad=True), torch.randint(43, (9, 4))
    plain = -network.word_logits(query).log_softmax(-1).gather(1, labels).mean()
    quick = full_loss(network, query, labels)
    assert quick.item() == pytest.approx(plain.item())
    leaves = query, network.words, network.word_bias
    torch.testing.assert_close(*(torch.autograd.grad(loss, leaves) for loss in (quick, plain)))
