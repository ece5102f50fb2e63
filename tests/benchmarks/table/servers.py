"""Through the input method and the language server. Each list comes with its phrase."""

from contextlib import contextmanager

from nplm_keyboard.assistant import open_upkeep
from tests.benchmarks import ibus
from tests.benchmarks.table.trial import EXPECTED, SLIP, TYPED, is_name_stored, row
from tests.frontends.ibus.desktop import Desktop, until
from tests.frontends.lsp import client as lsp


@contextmanager
def input_method(trial):
    with Desktop() as desktop:
        desktop.env["NPLM_KEYBOARD_HOME"] = str(trial.home)
        desktop.start_engine()
        field = ibus.Client(desktop.address)
        until(lambda: field.begin() or all([*map(field.press, "recie")]))
        yield field


@row("suggest and phrase", "IBus", 3000)
def ibus_suggest(trial):
    with input_method(trial) as field:
        field.begin(trial.text)
        with trial.timed():
            for letter in TYPED:
                field.press(letter)
        assert EXPECTED in field.words


@row("learn", "IBus", 20)
def ibus_learn(trial):
    open_upkeep().change_settings(learning="on", learning_programs=("benchmark",))
    with input_method(trial) as field:
        field.begin(trial.preface)
        with trial.timed():
            for letter in " ".join(trial.text.encode("ascii", "ignore").decode().split()) + " ":
                field.press(letter, patience=ibus.PAUSE)
            field.begin()
            until(is_name_stored)


@contextmanager
def language_server(trial):
    client = lsp.Client(trial.home)
    client.items("Did you recie")
    client.diagnostics(client.open(f"Did you {SLIP} my letter?"))
    yield client
    client.close()


@row("suggest and phrase", "language server", 3000)
def lsp_suggest(trial):
    open_upkeep().change_settings(underline_errors=False)
    with language_server(trial) as client:
        end = client.end_of(trial.text)
        with trial.timed():
            uri = client.open(trial.text)
            for letter in TYPED:
                client.change(uri, end, end, letter)
                end = end | {"character": end["character"] + 1}
                items = client.items_at(uri, end)
    assert EXPECTED in [item["label"] for item in items]


@row("check", "language server", 500)
def lsp_check(trial):
    with language_server(trial) as client, trial.timed():
        assert client.diagnostics(client.open(trial.text))
