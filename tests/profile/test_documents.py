import pytest

from nplm_keyboard.model.memory import DOCUMENTS, hash_keys
from nplm_keyboard.profile import screening
from nplm_keyboard.profile.documents import joined
from nplm_keyboard.profile.texts import Learned
from nplm_keyboard.profile.training_text import TrainingText
from tests.helpers import stored_bytes, write
from tests.profile.probes import add_checkpoint, learn_file, texts, uses

LETTER = "Hi Sam,\nWe sailed to Velmora. Do write soon.\nKind regards,\nMarta"
NAMES = [first + last for first in ("Ann", "Bo", "Cy", "Di", "Ed") for last in "aeiouy"]


@pytest.fixture
def typist(upkeep):
    upkeep.change_settings(learning="on")
    return upkeep


def mailbox(path, *messages):
    parts = (
        f"From x Mon Mar  3 10:00:00 2025\nFrom: {who}\n\n{text}\n\n" for who, text in messages
    )
    return write(path, "".join(parts))


def test_a_long_text_is_stored_alike_when_read_in_stretches(upkeep, monkeypatch):
    text = f"{LETTER} Lee\r\nPassword:\r\n\r\nred fox\r\n{LETTER}"
    screen = upkeep.profile.database.read(screening.Screen)
    whole = screen.document(text)
    monkeypatch.setattr(screening, "_STRETCH", 7)
    assert screen.document(text) == whole
    assert joined(whole) == f"{LETTER} Lee\n{LETTER}"


def test_order_and_line_breaks_are_kept(upkeep):
    assert upkeep.learn(LETTER) == Learned(words=12, sentences=5, withheld=0)
    stored = upkeep.profile.database.read(TrainingText.load).sentences
    assert joined((one.opens_line, one.text) for one in stored) == LETTER


def test_a_copy_with_a_mark_or_other_accents_counts_once(upkeep):
    assert upkeep.learn("Zo\u00eb sailed to Velmora.").words == 4
    assert upkeep.learn("\ufeffZoe\u0308 sailed to Velmora.").words == 0


def test_the_same_document_counts_once_by_any_route(typist, tmp_path):
    typist.learn(LETTER)
    assert typist.learn(LETTER).words == 0
    for name in ("a.md", "copy of a.md"):
        learn_file(typist, tmp_path / name, LETTER.replace("\n", "\n\n"))
    typist.store_typed("sitting", ["\n" + LETTER])
    typist.learn_files(mailbox(tmp_path / "Sent.mbox", ("me@example.org", LETTER)))
    while sources := typist.sources():
        assert uses(typist, "velmora") == 1
        typist.remove_sources([sources[0].id])
    assert uses(typist, "velmora") == 0


@pytest.mark.parametrize("route", ["script", "typed", "files", "mail"])
def test_a_sentence_in_thirty_documents_counts_as_thirty(typist, tmp_path, route):
    letters = {name: LETTER.replace("Sam", name) for name in NAMES}
    for name, letter in letters.items():
        if route == "script":
            typist.learn(letter)
        elif route == "typed":
            typist.store_typed(name, ["\n" + letter])
        elif route == "files":
            learn_file(typist, tmp_path / f"{name}.txt", letter)
    if route == "mail":
        messages = (("me@example.org", letter) for letter in letters.values())
        typist.learn_files(mailbox(tmp_path / "Sent.mbox", *messages))
    assert uses(typist, "marta") == 30
    segments, key = typist.profile.snapshots.current().memory.segments, hash_keys(["marta"])
    assert sum(one.counts[one.rows(key), DOCUMENTS] for one in segments) == 30


def test_a_draft_that_grows_counts_once(upkeep, tmp_path):
    upkeep.learn(LETTER)
    assert upkeep.learn(LETTER + "\nVelmora was").words == 2
    upkeep.learn(LETTER + "\nVelmora was fine.")
    assert upkeep.learn(LETTER).words == 0
    learn_file(upkeep, tmp_path / "a.txt", LETTER + "\nVelmora was fine. Velmora is gone.")
    assert uses(upkeep, "velmora") == 3


def test_a_copy_counts_once_its_original_has_changed(upkeep, tmp_path):
    for name in ("a.txt", "b.txt"):
        learn_file(upkeep, tmp_path / name, LETTER)
    learn_file(upkeep, tmp_path / "a.txt", "Something else.")
    assert uses(upkeep, "velmora") == 1


def test_an_edited_file_replaces_what_it_taught(upkeep, tmp_path, home):
    learn_file(upkeep, tmp_path / "a.txt", "I hid the lantren. It was dark.")
    report = learn_file(upkeep, tmp_path / "a.txt", "I hid the lantern. It was dark.")
    assert report.learned[0][1] == 4
    assert b"lantren" not in stored_bytes(home)


def test_an_emptied_file_takes_its_text_and_checkpoints_along(upkeep, tmp_path, home):
    learn_file(upkeep, tmp_path / "a.txt", LETTER)
    add_checkpoint(upkeep)
    assert learn_file(upkeep, tmp_path / "a.txt", "").emptied
    assert upkeep.sources() == upkeep.checkpoints() == []
    assert b"velmora" not in stored_bytes(home)


def test_each_sender_of_a_mailbox_is_kept(upkeep, tmp_path, home):
    messages = ("a@example.org", "Ask Velmora."), ("b@example.org", "Ask Quenby.")
    path = mailbox(tmp_path / "all.mbox", *messages)
    for sender in ("a@example.org", "b@example.org", "a@example.org"):
        upkeep.learn_files(path, sender)
    assert texts(upkeep) == ["Ask Velmora.", "Ask Quenby."]
    assert [source.label for source in upkeep.sources()] == [f"{path}, from {x}@…" for x in "ab"]
    assert b"example.org" not in stored_bytes(home)


def test_the_store_follows_what_is_typed(typist, home):
    for passages in (["\nI regret Zorblat."], ["\nKept one.", "and two", "\nThree"]):
        for _ in range(2):
            assert typist.store_typed("sitting", passages)
    stored = typist.profile.database.read(TrainingText.load).sentences
    assert [one[2:4] for one in stored] == [
        (True, "Kept one."),
        (False, "and two"),
        (True, "Three"),
    ]
    assert b"zorblat" not in stored_bytes(home)
    typist.store_typed("sitting", [])
    assert typist.sources() == []


@pytest.mark.parametrize("state", ["ask", "off"])
def test_nothing_typed_is_stored_without_consent(upkeep, store, state):
    upkeep.change_settings(learning=state)
    assert not upkeep.store_typed("sitting", ["\nAsk Velmora."])
    assert not store.exists()


def test_consent_is_checked_inside_the_transaction(upkeep):
    answers = iter([True, False])
    assert not upkeep.profile.texts.store_typed("sitting", ["Ask Velmora."], "", answers.__next__)
    assert texts(upkeep) == []


def test_deletions_are_taken_back_even_without_consent(typist):
    typist.store_typed("sitting", ["\nAsk Velmora. Ask Zorblat."])
    typist.change_settings(learning="off")
    assert not typist.store_typed("sitting", ["\nAsk Velmora. Ask Quenby."])
    assert texts(typist) == ["Ask Velmora."]


def test_each_program_needs_its_own_consent_and_is_its_own_source(typist):
    typist.change_settings(learning_programs=["firefox"])
    assert typist.store_typed("one", ["Ask Velmora."], "firefox")
    assert not typist.store_typed("two", ["Ask Zorblat."], "signal")
    assert [(s.label, s.program) for s in typist.sources()] == [("Typed in firefox", "firefox")]


def test_an_open_window_does_not_bring_a_removed_source_back(typist):
    typist.store_typed("sitting", ["\nAsk Zorblat."])
    typist.remove_sources([typist.sources()[0].id])
    typist.store_typed("sitting", ["\nGood morning. Ask Zorblat."])
    typist.store_typed("next", ["\nAsk Velmora."])
    assert texts(typist) == ["Ask Velmora."]


@pytest.mark.parametrize(
    "secret", ["My password for the bank is Sunflower!", "Password:\n\nSunflower"]
)
def test_no_route_stores_a_secret(typist, tmp_path, home, secret):
    text = f"Hello there.\n{secret}\nGoodbye now."
    assert typist.learn(text).withheld
    learn_file(typist, tmp_path / "a.txt", text.replace("\n", "\n\n"))
    typist.store_typed("whole", [text])
    typist.store_typed("pieces", ["\n" + line for line in text.splitlines()])
    assert texts(typist) == ["Hello there.", "Goodbye now."] * 4
    assert b"sunflower" not in stored_bytes(home)


def test_a_cue_typed_late_takes_its_sentence_back(typist, home):
    typist.store_typed("sitting", ["\nSunflower is "])
    typist.store_typed("sitting", ["\nSunflower is my password."])
    assert b"sunflower" not in stored_bytes(home)
