"""What `skip_passed_over` adds to the English score."""

from statistics import mean

from nplm_keyboard import Assistant
from nplm_keyboard.assistant import Settings
from nplm_keyboard.evaluation.typist import type_texts
from nplm_keyboard.keyboard.passed_over import PassedOver
from tests.benchmarks.common import arguments, english_texts, show


def lists_of(assistant, settings):
    passed = PassedOver()

    def suggest(text, k):
        found = assistant.suggest(text, k + passed.before_list(text, settings))
        return [suggestion.word for suggestion in passed.show(found, k)]

    return suggest


if __name__ == "__main__":
    texts = english_texts(arguments(__doc__).parse_args().evaluation)
    assistant = Assistant.open(use_profile=False)
    for skip in (False, True):
        suggest = lists_of(assistant, Settings(skip_passed_over=skip))
        savings = {name: type_texts(parts, suggest, 5).savings for name, parts in texts.items()}
        show(f"skip_passed_over {skip}", savings | {"mean": mean(savings.values())})
