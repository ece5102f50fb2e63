"""What learning and fine-tuning gain and cost. Needs a display or Xvfb."""

import random
import threading
import time

from nplm_keyboard import Assistant
from nplm_keyboard.documents.importers.corpus import import_corpus
from nplm_keyboard.evaluation.report import evaluate, read_texts, words_from
from nplm_keyboard.evaluation.typist import type_texts
from nplm_keyboard.system.reading import read_text
from tests.benchmarks.common import arguments, empty_home, english_texts, savings_by_file, show
from tests.benchmarks.editor import close_unsaved, key_to_paint, open_window


def gains(evaluation):
    later, english = read_texts(evaluation / "author" / "later.txt"), english_texts(evaluation)
    with empty_home(), Assistant.open() as assistant:

        def measure(title, with_english=True):
            report = evaluate(assistant, "bundled", "later", later, 5)
            figures = {"savings": report.keystroke_savings, "p99 ms": report.p99_ms}
            figures["network perplexity"] = report.network_perplexity
            if with_english:
                figures["English score"] = savings_by_file(assistant, english)["mean"]
            show(title, figures)

        measure("empty profile")
        import_corpus([evaluation / "author" / "past.txt"], assistant.profile.texts.import_text)
        measure("learned", with_english=False)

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


def growth(evaluation):
    """The text is the author's, with each line's words shuffled so that n-grams keep growing."""
    lines = [line.split() for line in read_text(evaluation / "author" / "past.txt").splitlines()]
    later = read_texts(evaluation / "author" / "later.txt")
    shuffle = random.Random(1)
    for size in (0, 500_000, 1_500_000, 5_000_000):
        with empty_home() as home, Assistant.open() as assistant:
            with (home / "corpus.txt").open("w", encoding="utf-8") as file:
                words = 0
                while words < size:
                    line = shuffle.choice(lines)
                    print(*shuffle.sample(line, len(line)), end="\n\n", file=file)
                    words += len(line)
            began = time.perf_counter()
            import_corpus([home / "corpus.txt"], assistant.profile.texts.import_text)
            imported = time.perf_counter()
            assistant.suggest("The ")
            figures = {"import s": imported - began, "load s": time.perf_counter() - imported}
            tally = type_texts(later[:3], words_from(assistant), 5)
            figures |= {"median ms": tally.milliseconds(50), "p99 ms": tally.milliseconds(99)}
            show(f"{size:,} words", figures)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (growth, gains)}
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    for name in options.only or parts:
        parts[name](options.evaluation)
