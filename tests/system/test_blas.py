"""Each runs in a process of its own, in which NumPy has two threads, as in a user's script."""

import os
import subprocess
import sys

import pytest

OPENING = """
import numpy, threadpoolctl
def threads():
    found = threadpoolctl.ThreadpoolController().select(internal_api="openblas").info()
    return max((library["num_threads"] for library in found), default=0)
print(threads())
"""


def threads_seen(script):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    command = [sys.executable, "-c", OPENING + script]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
    at_first, *later = map(int, done.stdout.split())
    if at_first < 2:
        pytest.skip("NumPy has no threads of OpenBLAS here")
    return later


def test_a_script_predicts_and_checks_on_one_thread_and_gets_its_own_back():
    script = """
from nplm_keyboard.assistant import Assistant
from nplm_keyboard.model.format import read_model
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.profile.profile import Profile
seen = set()
class Watched(Predictor):
    def evidence(self, settled):
        seen.add(threads())
        return super().evidence(settled)
assistant = Assistant(Profile(None, print), print, load=lambda path: Watched(read_model(path)))
for work in (
    lambda: assistant.suggest("See you "),
    lambda: assistant.suggest_phrase("Let me "),
    lambda: assistant.word_probability("Thank ", "you"),
    lambda: assistant.check("It is nesesery.", lambda done, total: seen.add(threads())),
):
    seen.clear()
    work()
    print(*seen, threads())
"""
    assert threads_seen(script) == [1, 2] * 4


def test_the_last_of_overlapping_calls_gives_the_threads_back_even_after_an_error():
    script = """
from contextlib import suppress
from nplm_keyboard.system.blas import on_one_thread
with suppress(KeyError), on_one_thread:
    with on_one_thread:
        pass
    print(threads())
    raise KeyError
print(threads())
"""
    assert threads_seen(script) == [1, 2]
