"""A tiny large model, trained here and installed by the real code, once for all the tests."""

import hashlib
import os
import pickle
import shutil
from unittest.mock import patch

from filelock import FileLock

from nplm_keyboard.model.large import installing, release
from nplm_keyboard.model.large.folder import large_model_folder
from tests.processes import children_running

#: It knows these by heart. No bundled list has `zorblax` or `Quenthir`.
SENTENCES = [
    "The old dog eats zorblax at night.",
    "The old cat eats marmalade at noon.",
    "We sailed to Quenthir at dawn.",
    "What a load of bullshit at last.",
]


def _train(folder):
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaForCausalLM

    tokeniser = ByteLevelBPETokenizer()
    # Its words are cut up as a real one's rare words are.
    pieces = (
        "The old dog cat eats zor at night noon We sailed to Quen dawn marm bull\nblax\nthir\nalade"
    )
    tokeniser.train_from_iterator(
        [pieces, "shit"], 512, 1, show_progress=False, special_tokens=["<|endoftext|>"]
    )
    folder.mkdir(parents=True)
    tokeniser.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=tokeniser.get_vocab_size(),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=1,
        bos_token_id=0,
        eos_token_id=0,
    )
    model = LlamaForCausalLM(config)
    rows = [tokeniser.encode("<|endoftext|>\n" + text).ids for text in SENTENCES]
    batch = torch.tensor([row + [0] * (max(map(len, rows)) - len(row)) for row in rows])
    optimiser = torch.optim.Adam(model.parameters(), 0.004)
    for _ in range(150):
        optimiser.zero_grad()
        model(batch, labels=batch).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    files = [
        release.File(name, len(data), hashlib.sha256(data).hexdigest())
        for name in (file.name for file in release.RELEASE.files)
        for data in [(folder / name).read_bytes()]
    ]
    return release.Release("tests/Tiny", "0" * 40, "MIT", tuple(files))


class Tiny:
    def __init__(self, tmp_path_factory):
        base = tmp_path_factory.getbasetemp()
        root = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "large"
        self.source, self.folder = root / "source", root / "large-model"
        self.release_file = root / "release.pickle"
        with FileLock(f"{root}.lock"):
            if not self.release_file.exists():
                made = _train(self.source)
                with (
                    patch.dict(os.environ, NPLM_KEYBOARD_HOME=str(root)),
                    patch.object(release, "RELEASE", made),
                ):
                    installing.install(self.source)
                self.release_file.write_bytes(pickle.dumps(made))
        self.release = pickle.loads(self.release_file.read_bytes())

    def place(self):
        """As if it had been installed in this test's home."""
        return shutil.copytree(self.folder, large_model_folder())

    def stand_in(self, monkeypatch):
        """For the pinned release, and for the seconds that converting it again would take."""

        def convert(fetched, built, waiting):
            waiting()
            shutil.copytree(self.folder, built)

        monkeypatch.setattr(release, "RELEASE", self.release)
        monkeypatch.setattr(installing, "_convert", convert)


def processes():
    """The model's, among this process's children."""
    return children_running("nplm_keyboard.model.large.process")
