import gc
import random
import subprocess
import sys
import time
from contextlib import suppress
from types import ModuleType

import numpy as np
from typer.testing import CliRunner

from nplm_keyboard.cli.commands import make_app
from nplm_keyboard.system.bundled import MODELS

ENGLISH_MODEL, CHINESE_MODEL = MODELS / "en", MODELS / "zh"
COMMAND = [sys.executable, "-m", "nplm_keyboard"]
TINY_RECIPE = """
[corpus]
validation_share = 0.15
test_share = 0.05
[network]
n_step = 8
near = 3
embedding = 16
hidden = 32
inner = 32
layers = 1
[schedule]
tokens = 120_000
batch_tokens = 512
dropout = 0.05
patience = 20
learning_rate = 0.01
embedding_rate = 0.02
[blend]
words = 2200
"""
MEALS = {"cat": "fish", "dog": "bones", "horse": "hay", "rabbit": "carrots"}
PLACES = ["London", "the garden", "the kitchen", "the barn"]


def story(documents, seed, meals=MEALS, places=PLACES):
    """Short documents in which each animal has its one meal."""
    choose = random.Random(seed)
    texts = []
    for _ in range(documents):
        animal = choose.choice(list(meals))
        day = choose.choice(["Today", "Often", "Sometimes", "Now"])
        size = choose.choice(["small", "big", "old", "young", "happy", "tired"])
        texts.append(
            f"{day} the {size} {animal} eats {meals[animal]} in {choose.choice(places)}. "
            f"Then the {animal} sleeps in {choose.choice(places)}."
        )
    return "\n\n".join(texts) + "\n"


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def invoke(*arguments):
    """The command in this process, which spares the seconds that importing torch takes."""
    result = CliRunner().invoke(make_app(), [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def words(assistant, text, k=5):
    return [suggestion.word for suggestion in assistant.suggest(text, k)]


def run(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )


def assert_plain_failure(result, *mentions):
    assert result.returncode == 1
    assert len(result.stderr.strip().splitlines()) == 1, result.stderr
    for mention in mentions:
        assert str(mention) in result.stderr


def stored_bytes(folder):
    """A writer's journal may vanish meanwhile. Skipping a file could miss one that was renamed."""
    while True:
        with suppress(FileNotFoundError):
            files = [path for path in folder.rglob("*") if path.is_file()]
            return b"\n".join(path.read_bytes() for path in files).lower()


def wait_for(condition, seconds=90):
    """The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def holders_in_memory(root, text):
    """The strings and arrays with `text` in them that `root` keeps alive, by way of no module."""
    seen, waiting, found = {id(vars(one)) for one in [*sys.modules.values()] if one}, [root], []
    while waiting:
        if id(one := waiting.pop()) in seen or isinstance(one, ModuleType | type):
            continue
        seen.add(id(one))
        if isinstance(one, str):
            found += [one] * (text in one.lower())
        elif isinstance(one, bytes | np.ndarray):
            found += [one] * (text.encode() in bytes(one if isinstance(one, bytes) else one.data))
        waiting += [*gc.get_referents(one), *(one if isinstance(one, dict) else ())]
    return found
