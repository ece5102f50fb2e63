"""What the benchmarks share. Each takes the evaluation folder as its argument."""

import argparse
import os
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import read_texts, words_from
from nplm_keyboard.evaluation.typist import type_texts
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.sources import SOURCES, DocumentSource, TopicSource, VarietySource
from nplm_keyboard.profile.profile import Profile


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("evaluation", type=Path, help="holds en/, zh/, author/ and spelling/")
    return parser


@contextmanager
def empty_home():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NPLM_KEYBOARD_HOME"] = folder
        yield Path(folder)


def english_texts(evaluation):
    return {path.stem: read_texts(path) for path in sorted((evaluation / "en").glob("*.txt"))}


def without_blend(model, ngram_share):
    """An assistant with no use of the open document, in which the n-gram has this share."""
    sources = [one for one in SOURCES if one not in (DocumentSource, TopicSource, VarietySource)]
    shares = np.full_like(model.ngram_shares, ngram_share)
    predictor = Predictor(replace(model, ngram_shares=shares), sources)
    return Assistant(Profile(None, print), print, Path(), load=lambda _: predictor)


def savings_by_file(assistant, texts, k=5):
    suggest = words_from(assistant)
    savings = {name: type_texts(parts, suggest, k).savings for name, parts in texts.items()}
    return savings | {"mean": mean(savings.values())}


def show(title, figures):
    print(f"{title}: " + ", ".join(f"{name} {value:.2f}" for name, value in figures.items()))
