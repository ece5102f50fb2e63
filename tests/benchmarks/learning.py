"""What learning and fine-tuning gain and cost. The part `author` needs a display or Xvfb."""

import threading
import time
from statistics import mean

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import evaluate, read_texts, words_from
from nplm_keyboard.evaluation.typist import type_texts
from tests.benchmarks.common import arguments, empty_home, english_texts, savings_by_file, show


def savings_while_learning(assistant, messages):
    def learned_once_typed():
        for message in messages:
            yield message
            assistant.learn(message)

    return type_texts(learned_once_typed(), words_from(assistant), 5).savings


def gains_of(writer):
    """Each past message is given to `learn`, and so is each later one as it is finished."""
    past, later = read_texts(writer / "past.txt"), read_texts(writer / "later.txt")
    empty = type_texts(later, words_from(Assistant.open(use_profile=False)), 5).savings
    figures = {"empty profile": empty}
    for name, is_tuned in (("learning adds", False), ("with fine-tuning", True)):
        with empty_home(), Assistant.open() as assistant:
            for message in past:
                assistant.learn(message)
            if is_tuned:
                print(assistant.fine_tune().message)
            figures[name] = savings_while_learning(assistant, later) - empty
    show(f"writer {writer.name}", figures)
    return figures


def writers(evaluation):
    rows = [gains_of(folder) for folder in sorted((evaluation / "writers").glob("*/"))]
    show("mean", {name: mean(row[name] for row in rows) for name in rows[0]})


def author(evaluation):
    from tests.benchmarks.editor import close_unsaved, key_to_paint, open_window

    later, english = read_texts(evaluation / "author" / "later.txt"), english_texts(evaluation)
    with empty_home(), Assistant.open() as assistant:

        def measure(title):
            report = evaluate(assistant, "bundled", "later", later, 5)
            figures = {"savings": report.keystroke_savings, "p99 ms": report.p99_ms}
            figures["network perplexity"] = report.network_perplexity
            figures["English score"] = savings_by_file(assistant, english)["mean"]
            show(title, figures)

        measure("empty profile")
        for post in read_texts(evaluation / "author" / "past.txt"):
            assistant.learn(post)
        measure("learned")

        _, window = open_window()
        window.preferences.change(learning="paused")
        show("key to paint before fine-tuning", key_to_paint(window.workspace.current))
        training = threading.Event()

        def tune():
            began = time.perf_counter()
            print(assistant.fine_tune(lambda _: training.set()).message)
            show("fine-tuning", {"seconds": time.perf_counter() - began})
            training.set()

        tuner = threading.Thread(target=tune)
        tuner.start()
        training.wait()
        show("key to paint while fine-tuning", key_to_paint(window.workspace.current))
        tuner.join()
        close_unsaved(window)
        measure("fine-tuned")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (writers, author)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    for name in options.only or parts:
        parts[name](options.evaluation)
