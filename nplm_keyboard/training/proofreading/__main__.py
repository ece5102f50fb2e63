"""Fit each language's error model, and then the judges that all languages share."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import msgspec

from nplm_keyboard.model.format import MANIFEST, Model, read_model
from nplm_keyboard.prediction.mistakes import ERRORS_FILE, SLIPS_PATH, read_habits
from nplm_keyboard.prediction.proofreading.judge import JUDGE_PATH, SCREEN_PATH
from nplm_keyboard.prediction.proofreading.proofreader import Proofreader
from nplm_keyboard.prediction.source import knowledge_of
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.text.language import Language, default_language, installed_languages
from nplm_keyboard.training.corpus import CorpusFiles, Split, split_files
from nplm_keyboard.training.proofreading.habits import LISTS_FILE, fit_habits, fit_slips, read_lists
from nplm_keyboard.training.proofreading.judging import Copy, copy_out, fit_judges
from nplm_keyboard.training.proofreading.texts import passages
from nplm_keyboard.training.proofreading.writers import Writers
from nplm_keyboard.training.recipe import CorpusRecipe

_MAIN_WORDS, _OTHER_WORDS = 180_000, 15_000


def fit_error_models(folders: dict[Language, Path]) -> None:
    lists = {one: read_lists(f) for one, f in folders.items() if (f / LISTS_FILE).exists()}
    for language, listed in lists.items():
        habits = msgspec.json.encode(fit_habits(listed))
        write_atomically(folders[language] / ERRORS_FILE, habits + b"\n")
    slips = fit_slips((listed, language.key_rows) for language, listed in lists.items())
    write_atomically(SLIPS_PATH, msgspec.json.format(msgspec.json.encode(slips)) + b"\n")


def held_out(model: Model, corpus: Path) -> list[list[str]]:
    """The documents of each file that the model was not trained on."""
    recipe, files = model.training.recipe, CorpusFiles(sorted(corpus.glob("*.txt*")))
    split = split_files(files, msgspec.convert(recipe["corpus"], CorpusRecipe), recipe["seed"])
    return [file.parts.get(Split.VALIDATION, []) for file in split]


def copies_in(language: Language, folder: Path, corpus: Path) -> Iterator[Copy]:
    model, habits = read_model(folder), read_habits(folder)
    proofreader = Proofreader(knowledge_of(model), language, habits)
    writers = Writers(proofreader.words, language, read_lists(folder), habits)
    words = _MAIN_WORDS if language == default_language() else _OTHER_WORDS
    texts = passages(held_out(model, corpus), words)
    return filter(None, (copy_out(proofreader, writers, text) for text in texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="a folder for each language's text")
    corpus = parser.parse_args().corpus
    folders = {one: Path(one.folders[0]) for one in installed_languages().values()}
    fit_error_models(folders)
    if corpus is None:
        return
    copies: list[Copy] = []
    for language, folder in folders.items():
        has_files = (folder / MANIFEST).exists() and (corpus / language.code).is_dir()
        if has_files and not language.segmenter:
            copies += copies_in(language, folder, corpus / language.code)
            print(f"{language.name}: {len(copies):,} passages so far", flush=True)
    if not copies:
        parser.error(f"{corpus} has no folder of text that is named for an installed language")
    for judge, path in zip(fit_judges(copies), (SCREEN_PATH, JUDGE_PATH), strict=True):
        judge.write(path)


if __name__ == "__main__":
    main()
