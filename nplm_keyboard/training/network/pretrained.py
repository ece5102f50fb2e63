"""Starting word vectors from a pretrained language model's token vectors."""

from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.nn import functional

from nplm_keyboard.system.errors import TrainingError, reason
from nplm_keyboard.system.extras import require_extra

WEIGHTS = "model.safetensors"


def pretrained_vectors(name: str, words: list[str], counts: Tensor, width: int) -> Tensor:
    """The mean of each word's token vectors, reduced to `width` by PCA: (words, width)."""
    table = _token_table(fetch(name, WEIGHTS))
    if table.shape[1] < width:
        raise TrainingError(f"The vectors of {name} are narrower than embedding = {width}.")
    vectors = mean_vectors(table, split_words(name, words))

    # Common words decide which directions are kept, as they matter most.
    weights = (counts + 1).sqrt()[:, None] / (counts + 1).sqrt().sum()
    vectors -= (vectors * weights).sum(0)
    variances, directions = torch.linalg.eigh(vectors.T @ (vectors * weights))
    # Half-way whitening keeps the first few directions from drowning the rest.
    reduced: Tensor = vectors @ directions[:, -width:] / variances[-width:].clamp(min=1e-9) ** 0.25
    return reduced / (reduced.square() * weights).sum().sqrt()


def split_words(name: str, words: list[str]) -> list[list[int]]:
    """The model's tokens for each word."""
    path = fetch(name, "tokenizer.json")
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_file(str(path))
    encoded = tokeniser.encode_batch([" " + word for word in words], add_special_tokens=False)
    # SentencePiece may give the space before a word a token of its own.
    space = tokeniser.token_to_id("▁")
    return [[piece for piece in encoding.ids if piece != space] for encoding in encoded]


def mean_vectors(table: Tensor, pieces: list[list[int]]) -> Tensor:
    offsets = torch.tensor([0, *map(len, pieces[:-1])]).cumsum(0)
    flat = torch.tensor([piece for word in pieces for piece in word])
    return functional.embedding_bag(flat, table, offsets)


def fetch(name: str, file: str) -> Path:
    require_extra("pretrained", f"Learning from {name}", "huggingface_hub", "tokenizers")
    if Path(name).is_dir():
        if not (Path(name) / file).is_file():
            raise TrainingError(f"The pretrained model {name} has no {file}.")
        return Path(name) / file
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file))
    except (OSError, ValueError) as error:
        raise TrainingError(f"Cannot fetch {file} of {name}: {reason(error)}.") from error


def _token_table(path: Path) -> Tensor:
    try:
        with safe_open(path, "pt") as weights:
            for key in weights.keys():  # noqa: SIM118 (not a dict)
                if key.endswith(("wte.weight", "embed_tokens.weight", "word_embeddings.weight")):
                    table: Tensor = weights.get_tensor(key).float()
                    return table
    except SafetensorError as error:
        raise TrainingError(f"Cannot read {path}: {reason(error)}.") from error
    raise TrainingError(f"{path} holds no table of token vectors.")
