"""Through `nplm-keyboard`, from start to exit."""

import json

from tests.benchmarks.table.trial import EXPECTED, NAME, SLIP, TYPED, is_name_stored, row
from tests.helpers import run


def output(trial, *arguments, **options):
    with trial.timed():
        return run(*arguments, **options).stdout


@row("suggest", "command", 3000)
def suggest(trial):
    request = json.dumps(trial.text + TYPED)  # too long for an argument
    assert EXPECTED in output(trial, "suggest", "--stdin", input=request)


@row("check", "command", 500)
def check(trial):
    assert SLIP in output(trial, "check", trial.file)


@row("forget", "command", 3000)
def forget(trial):
    trial.fill_profile()
    output(trial, "words", "forget", NAME)
    assert not is_name_stored()


@row("import", "command", 3000)
def import_(trial):
    assert "Learned" in output(trial, "learn", trial.file)


@row("fine-tune", "command", 1200)
def fine_tune(trial):
    trial.fill_profile()
    assert output(trial, "fine-tune").startswith(("Kept", "Not kept"))


@row("evaluate", "command", 100)
def evaluate(trial):
    assert "savings" in output(trial, "evaluate", trial.file)
