"""Prints a word list with frequencies, for a recipe's `word_lists`. Needs the wordfreq package."""

import subprocess
from pathlib import Path
from typing import Annotated

import typer
import wordfreq

from nplm_keyboard.training.corpus import CorpusFiles, read_corpus
from nplm_keyboard.training.recipe import CorpusRecipe
from nplm_keyboard.training.words.usage import count_usage, is_one_word, usual_spelling


def _accepted(words: set[str], dictionaries: list[str]) -> set[str]:
    """Those that any of these Hunspell dictionaries takes as correct."""
    accepted: set[str] = set()
    for name in dictionaries:
        # One word a line, and -L prints the lines that are wrong.
        command, text = ["hunspell", "-i", "utf-8", "-L", "-d", name], "\n".join(words - accepted)
        run = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
        accepted |= words - set(run.stdout.split())
    return accepted if dictionaries else words


def main(
    language: str,
    files: list[Path],
    dictionary: Annotated[list[str] | None, typer.Option(help="For Hunspell.")] = None,
    size: Annotated[int, typer.Option(help="How many of wordfreq's words to try.")] = 130_000,
) -> None:
    """List the corpus's words and the language's commonest, less those that Hunspell rejects."""
    frequencies = wordfreq.get_frequency_dict(language)
    usage = count_usage(read_corpus(CorpusFiles(files), CorpusRecipe(test_share=0), seed=1))
    common = set(wordfreq.top_n_list(language, size))
    # wordfreq folds case, which turns ß into ss.
    if any("ß" in key for key in usage if key.casefold() in common):
        common |= {word.replace("ss", "ß") for word in common}
    keys = set(filter(is_one_word, common | usage.keys()))
    words = _accepted(keys, dictionary or [])
    capitalised = {usual_spelling(key, used, None) for key, used in usage.items()} - keys
    words |= _accepted(capitalised | {key.capitalize() for key in keys - words}, dictionary or [])
    for word in sorted(words):
        typer.echo(f"{word}\t{frequencies.get(word.casefold(), 0):.3g}")


if __name__ == "__main__":
    typer.run(main)
