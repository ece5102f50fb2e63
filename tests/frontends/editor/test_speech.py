import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication

from tests.helpers import wait_for

pytestmark = pytest.mark.qt_log_ignore("pipewire", "PulseAudio", "pa_context", extend=True)
ESPEAK = "/etc/speech-dispatcher/modules/espeak-ng.conf"


@pytest.fixture
def said(writer):
    """Qt's mock engine tells each word as it says it."""
    pytest.importorskip("PySide6.QtTextToSpeech", exc_type=ImportError)  # it needs libpulse
    speaker, texts = writer.window.reading.speaker, []
    speaker.engine_name = "mock"
    writer.configure(speech_rate=10)
    say = speaker.engine.say
    speaker.engine.say = lambda text: (texts.append(text), say(text))
    return texts


def test_reading_aloud_highlights_each_word_and_reads_no_markup(writer, said):
    writer.put("🎉 Hi <b>Ann. Bye now.‸")
    lit, tab = [], writer.tab
    writer.window.reading.speaker.speaking.connect(
        lambda: lit.extend(one.cursor.selectedText() for one in tab.extraSelections())
    )
    writer.press(Qt.Key.Key_F8)
    writer.wait(lambda: len(said) == 2 and not tab.extraSelections())
    assert said == ["🎉 Hi  b Ann.", "Bye now."]
    assert lit[-4:] == ["b", "Ann", "Bye", "now"]


def test_any_key_stops_it(writer, said):
    writer.put("‸One two three. Four five.")
    writer.press(Qt.Key.Key_F8)
    writer.wait(writer.tab.extraSelections)
    writer.press(Qt.Key.Key_Right)
    engine = writer.window.reading.speaker.engine
    writer.wait(lambda: engine.state() is engine.State.Ready)
    assert (said, writer.tab.extraSelections()) == (["One two three."], [])


def test_the_chord_that_starts_it_also_stops_it(writer, said):
    writer.put("‸One two three. Four five.")
    both = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    for reads in (True, False, True):
        writer.qtbot.keyPress(writer.tab, Qt.Key.Key_Control)
        writer.qtbot.keyClick(writer.tab, Qt.Key.Key_R, both)
        if reads:
            writer.wait(writer.tab.extraSelections)
    assert said.count("One two three.") == 2


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("off", []),
        ("words", ["See", "you", "tomorrow", "at", "4.30", "OK"]),
        ("sentences", ["See you tomorrow at 4.30.", "OK?"]),
        ("both", ["See", "you", "tomorrow", "at", "See you tomorrow at 4.30.", "OK?"]),
    ],
)
def test_what_is_typed_is_said_if_wanted(writer, said, wanted, expected):
    writer.configure(speak_typing=wanted)
    writer.type("See you tom")
    writer.accept("tomorrow")
    writer.type(" at 4.30. OK? ")
    assert said == expected


def test_a_suggestion_is_said_when_pointed_at_in_the_chosen_voice(writer, said):
    writer.configure(speak_suggestions=True, voice="Mary")
    writer.type("Thank you very ")
    writer.look()
    QApplication.sendEvent(writer.window.strip.slots[0], QEnterEvent(*[QPointF()] * 3))
    assert said == ["much"]
    assert writer.window.reading.speaker.engine.voice().name() == "Mary"


def test_a_scan_lets_what_was_typed_be_said_to_its_end(writer, said):
    writer.put("Thank you very much‸")
    writer.configure(speak_typing="sentences", scanning=True, scan_seconds=10.0)
    writer.look()
    writer.configure(speak_suggestions=True)
    heard = []
    writer.window.reading.speaker.engine.sayingWord.connect(lambda word, *_: heard.append(word))
    writer.type("!")
    first = writer.look()[0]
    writer.wait(lambda: first in said)
    assert heard[:4] == ["Thank", "you", "very", "much"]


def test_a_mark_in_the_list_is_said_by_name(writer, said):
    writer.configure(speak_suggestions=True)
    writer.type("How are you")
    writer.press(Qt.Key.Key_F10)
    slot = writer.window.strip.slots[0]
    QApplication.sendEvent(slot, QEnterEvent(*[QPointF()] * 3))
    assert (said, slot.accessibleName()) == (["question mark"], "1 question mark")


def test_with_no_voice_one_sentence_says_how_to_get_one(writer, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtTextToSpeech", None)
    writer.put("Hello‸")
    writer.command("read_aloud")
    assert writer.notice("message").label.text().startswith("No voice is installed; ")


SAY = """
from PySide6.QtCore import QCoreApplication
from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.frontends.widgets.speaker import Speaker
application = QCoreApplication([])
speaker = Speaker(application, Preferences())
speaker.finished.connect(application.quit)
speaker.speaking.connect(lambda *span: print(speaker.engine.voice().name(), *span))
speaker.say("Necessary. Yes.")
application.exec()
"""


@pytest.mark.skipif(
    not (shutil.which("pulseaudio") and os.path.exists(ESPEAK)),
    reason="needs pulseaudio and speech-dispatcher-espeak-ng",
)
def test_real_sound_is_made_with_no_sound_card():
    with ExitStack() as stack:
        # A socket's path must be short.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pulse, speechd, sound = (folder / name for name in ("pulse", "speechd", "sound.raw"))
        (folder / "speechd.conf").write_text(
            f'AudioOutputMethod "pulse"\nAddModule "espeak-ng" "sd_espeak-ng" "{ESPEAK}"\n'
        )
        environment = os.environ | dict.fromkeys(["HOME", "XDG_RUNTIME_DIR"], str(folder))
        environment |= {
            "LC_ALL": "C.UTF-8",
            "LANGUAGE": "",
            "PULSE_SERVER": f"unix:{pulse}.sock",
            "SPEECHD_ADDRESS": f"unix_socket:{speechd}",
        }

        def serve(ready, *command, output=subprocess.DEVNULL):
            process = subprocess.Popen(
                command, env=environment, stdout=output, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            wait_for(ready, seconds=30)

        socket = f"module-native-protocol-unix socket={pulse}.sock auth-anonymous=1"
        sink = "module-null-sink sink_name=test"
        serve(
            pulse.with_suffix(".sock").exists,
            "pulseaudio",
            "-n",
            "--exit-idle-time=-1",
            "-L",
            sink,
            "-L",
            socket,
        )
        options = [
            "-s",
            "-t",
            "0",
            "-C",
            folder,
            "-c",
            "unix_socket",
            "-S",
            speechd,
            "-P",
            folder / "pid",
        ]
        serve(speechd.exists, "speech-dispatcher", *options)
        recording = stack.enter_context(sound.open("wb"))
        serve(
            lambda: sound.stat().st_size,
            "parec",
            "-d",
            "test.monitor",
            "--latency-msec=10",
            output=recording,
        )
        assert not any(sound.read_bytes())
        spoken = subprocess.run(
            [sys.executable, "-c", SAY], env=environment, capture_output=True, text=True, timeout=60
        )
        assert spoken.stdout.splitlines() == [
            "English (America) 0 10",
            "English (America) 11 15",
        ]
        wait_for(lambda: len(sound.read_bytes().replace(b"\0", b"")) > 10_000, seconds=10)
