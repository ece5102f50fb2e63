"""Fitting the ranker of a finished model again, from files."""

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import msgspec

from nplm_keyboard.model.format import Model, read_model, write_model
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.system.reading import read_corpus_file, read_text, split_documents
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.training.corpus import CorpusFiles, Split, split_files
from nplm_keyboard.training.network.run import Progress
from nplm_keyboard.training.ranker.histories import HeldOut
from nplm_keyboard.training.ranker.pipeline import with_ranker
from nplm_keyboard.training.recipe import CorpusRecipe
from nplm_keyboard.training.writing import writing_to


class ReplayedFiles(NamedTuple):
    """What a ranker is fitted on."""

    corpus: Sequence[Path]
    writers: Path | None = None
    authors: Sequence[str] = ()  # patterns for the corpus files that have one author
    misspellings: Path | None = None
    validation: Sequence[Path] = ()

    def read(self, model: Model) -> tuple[list[HeldOut], list[list[str]], dict[str, list[str]]]:
        recipe = msgspec.convert(model.training.recipe["corpus"], CorpusRecipe)
        if model.training.had_validation_files and not self.validation:
            raise TrainingError("This model was trained with --valid, so give the same here.")
        files, corpus = [], CorpusFiles(self.corpus, self.validation)
        for file in split_files(corpus, recipe, model.training.recipe["seed"]):
            unseen = set(file.parts.get(Split.VALIDATION, ()))
            scored = [number for number, text in enumerate(file.documents) if text in unseen]
            has_one_author = any(fnmatch(file.path.name, pattern) for pattern in self.authors)
            files.append(HeldOut(file.documents, scored, file.weight, has_one_author))
        people = _read_writers(self.writers) if self.writers else []
        return files, people, _read_misspellings(self.misspellings) if self.misspellings else {}


def refit_ranker(folder: Path, replayed: ReplayedFiles, words: int, progress: Progress) -> None:
    model = read_model(folder)
    files, people, real = replayed.read(model)
    model = with_ranker(model, files, words, model.training.recipe["seed"], progress, people, real)
    if not model.ranker:
        raise TrainingError("There is too little held-out text to fit a ranker on.")
    with writing_to(folder):
        write_model(folder, model)


def _read_writers(folder: Path) -> list[list[str]]:
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() in (".txt", ".xz"))
    people = [texts for path in paths if (texts := split_documents(read_corpus_file(path)))]
    if not people:
        raise TrainingError(f"{folder} holds no .txt or .xz file with text in it.")
    return people


def _read_misspellings(path: Path) -> dict[str, list[str]]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for line in read_text(path).splitlines():
        wrong, _, right = (part.strip() for part in key_of(line).partition("->"))
        if wrong.isalpha() and right.isalpha():
            found[right].append(wrong)
    if not found:
        raise TrainingError(f"{path} has no line like wrong->right.")
    return found
