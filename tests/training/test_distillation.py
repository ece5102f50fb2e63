import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from nplm_keyboard import Assistant
from nplm_keyboard.model.architectures import Design
from nplm_keyboard.model.vocabulary import START_ID
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.corpus import CorpusFiles, Split
from nplm_keyboard.training.inputs import prepare
from nplm_keyboard.training.network.architectures import Nplm
from nplm_keyboard.training.network.loss import full_loss
from nplm_keyboard.training.network.teacher.composing import compose
from nplm_keyboard.training.network.teacher.distillation import LabelledCorpus
from nplm_keyboard.training.network.teacher.labels import LABELLED_RUN, draw_words
from nplm_keyboard.training.network.teacher.tuning import load_teacher
from tests.helpers import MEALS, invoke, story, write

WIDTH = 16


def write_tokeniser(folder):
    """Returns how many tokens it has."""
    names = ["<unk>", "<s>", "<mask>", *sorted(set(story(50, 1).replace(".", " . ").split()))]
    vocabulary = {name: number for number, name in enumerate(names)}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "<unk>"}
    split = {"type": "CharDelimiterSplit", "delimiter": " "}
    description = {"version": "1.0", "model": model, "pre_tokenizer": split}
    write(folder / "tokenizer.json", json.dumps(description))
    return len(names)


def story_inputs(folder, **teacher):
    choices = {f"teacher.{key}": value for key, value in {"model": "any", **teacher}.items()}
    return prepare(CorpusFiles([write(folder / "corpus.txt", story(50, 1))]), choices)


@pytest.fixture
def llama(tmp_path):
    """An untrained model of one layer, whose four heads share two heads' keys."""
    config = {"model_type": "llama", "hidden_size": WIDTH, "num_hidden_layers": 1}
    config |= {"num_attention_heads": 4, "num_key_value_heads": 2, "bos_token_id": 1}
    config |= {"max_position_embeddings": 200, "rope_theta": 1000, "rms_norm_eps": 1e-5}
    write(tmp_path / "config.json", json.dumps(config))
    torch.manual_seed(0)
    rows = {"embed_tokens": write_tokeniser(tmp_path)}
    rows |= {f"layers.0.self_attn.{n}_proj": WIDTH // (2 if n in "kv" else 1) for n in "qkvo"}
    rows |= {f"layers.0.mlp.{name}_proj": WIDTH for name in ("gate", "up", "down")}
    tensors = {name: torch.randn(count, WIDTH) / 4 for name, count in rows.items()}
    for name in ("layers.0.input_layernorm", "layers.0.post_attention_layernorm", "norm"):
        tensors[name] = torch.ones(WIDTH)
    save_file({f"model.{n}.weight": t for n, t in tensors.items()}, tmp_path / "model.safetensors")
    return tmp_path


@pytest.fixture
def roberta(tmp_path):
    """An untrained model of one layer, in the published files' layout."""
    config = {"hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 1}
    write(tmp_path / "config.json", json.dumps(config))
    torch.manual_seed(0)
    rows = {"word": write_tokeniser(tmp_path), "position": 200, "token_type": 1}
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
    inputs = story_inputs(roberta, masked=masked)
    teacher = load_teacher(str(roberta), inputs)
    one, other = map(inputs.vocabulary.id_of, sorted(MEALS)[:2])

    def places_swayed_by(place):
        tokens = torch.tensor([[one, one, START_ID, one, one, one]]).repeat(2, 1)
        tokens[1, place] = other
        before, after = teacher.queries(tokens, torch.zeros_like(tokens))
        return ((before - after).abs().amax(1) > 1e-5).nonzero()[:, 0].tolist()

    assert places_swayed_by(0) == [0, 1]
    assert places_swayed_by(4) == [4, 5]


def test_composed_text_has_the_labels_that_reading_it_whole_would_give(llama):
    inputs = story_inputs(llama)
    teacher = load_teacher(str(llama), inputs).requires_grad_(False)
    teacher.words.normal_(std=3)  # so that a wrong reading would favour other words
    teacher.word_bias.zero_()
    stream = inputs.streams[Split.TRAINING]
    ((tokens, shapes, labels),) = compose(teacher, stream, 4, np.random.default_rng(0))
    chances = teacher.word_logits(teacher(tokens[:, :-1], shapes[:, :-1])[1]).softmax(-1)
    shares = torch.nn.functional.one_hot(labels, len(inputs.vocabulary)).float().mean(2)
    assert (shares - chances).abs().max() < 1.01 / labels.shape[-1]
    assert START_ID not in tokens[:, -LABELLED_RUN:]


def test_words_are_drawn_as_often_as_they_are_likely_in_a_large_vocabulary():
    torch.manual_seed(0)
    network = Nplm(Design(embedding=6), 1000).requires_grad_(False)
    query = torch.randn(5, 6) * 4
    drawn = draw_words(network, query, 500)
    counts = torch.stack([row.bincount(minlength=1000) for row in drawn])
    assert (counts - 500 * network.word_logits(query).softmax(-1)).abs().max() < 1.01


@pytest.mark.parametrize(
    ("kind", "more_text"), [("roberta", "variants = 1"), ("llama", "composed_tokens = 20_000")]
)
def test_a_network_learns_the_corpus_from_a_teacher_alone(kind, more_text, request, tmp_path):
    recipe = f"""
        [teacher]
        model = {json.dumps(str(request.getfixturevalue(kind)))}
        masked = false
        tokens = 160_000
        batch_tokens = 256
        learning_rate = 0.01
        dropout = 0
        {more_text}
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
    inputs = story_inputs(tmp_path, variants=0, truth_share=0)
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
    with pytest.raises(TrainingError, match="is no RoBERTa or Llama model"):
        load_teacher(str(roberta), story_inputs(roberta))


def test_a_teacher_that_cannot_write_is_not_asked_to(roberta):
    with pytest.raises(TrainingError, match="composed_tokens needs a Llama model"):
        load_teacher(str(roberta), story_inputs(roberta, composed_tokens=1))


def test_the_full_loss_has_the_value_and_gradient_of_cross_entropy():
    torch.manual_seed(0)
    network = Nplm(Design(embedding=6), 43)
    query, labels = torch.randn(9, 6, requires_grad=True), torch.randint(43, (9, 4))
    plain = -network.word_logits(query).log_softmax(-1).gather(1, labels).mean()
    quick = full_loss(network, query, labels)
    assert quick.item() == pytest.approx(plain.item())
    leaves = query, network.words, network.word_bias
    torch.testing.assert_close(*(torch.autograd.grad(loss, leaves) for loss in (quick, plain)))
