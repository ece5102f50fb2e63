import errno
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from nplm_keyboard.assistant.preferences import Preferences
from nplm_keyboard.profile import settings_file
from nplm_keyboard.profile.settings_file import SettingsFile


@contextmanager
def full_disk():
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settings_file, "write_atomically", fail)
        yield


def test_a_pause_that_could_not_be_saved_holds_and_is_saved_later(notices):
    preferences = Preferences(notices.append)
    preferences.change(learning="on")
    with full_disk():
        preferences.change(learning="paused")
    assert "no space" in notices[0]
    Preferences().change(font_size=20)
    preferences.reload()
    assert (preferences.now.learning, preferences.now.font_size) == ("paused", 20)
    preferences.change(theme="dark")
    assert Preferences().now.learning == "paused"


def test_what_could_not_be_saved_does_not_outlast_an_erasure(assistant):
    preferences = Preferences()
    preferences.change(font_size=20)
    with full_disk():
        preferences.change(recent_files=("velmora.txt",))
    assistant.erase()
    preferences.change(theme="dark")
    assert Preferences().now.recent_files == ()


def test_consent_that_could_not_be_saved_undoes_no_later_no():
    preferences = Preferences()
    preferences.change(learning="off")
    with full_disk():
        preferences.change(learning="on")
    Preferences().change(learning="off")
    preferences.change(theme="dark")
    assert preferences.now.learning == Preferences().now.learning == "off"


def test_damaged_settings_stay_until_new_ones_are_written(home):
    (home / "profile").mkdir(parents=True)
    (home / "profile" / "settings.json").write_text('{"font_size": 28,}')
    with full_disk():
        Preferences().change(theme="dark")
    assert Preferences().now.font_size == 28


def test_programs_that_write_at_once_keep_each_others_changes(tmp_path):
    names = [f"name{number}" for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: SettingsFile(tmp_path).change(**{name: 1}), names))
    assert SettingsFile(tmp_path).stored().keys() == set(names)
