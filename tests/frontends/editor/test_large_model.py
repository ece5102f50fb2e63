import threading

import pytest
from PySide6.QtWidgets import QFileDialog

from nplm_keyboard.frontends.widgets.settings_dialog import SettingsDialog
from nplm_keyboard.model.large import installing
from tests.model.large.tiny import Tiny, processes


@pytest.fixture
def page(writer, tmp_path_factory, monkeypatch):
    tiny, fetch = Tiny(tmp_path_factory), installing.fetch
    tiny.stand_in(monkeypatch)
    writer.may_fetch = threading.Event()

    def fetch_from_folder(release, folder, source, progress):
        writer.may_fetch.wait(30)
        fetch(release, folder, source or tiny.source, progress)

    monkeypatch.setattr(installing, "fetch", fetch_from_folder)
    writer.command("settings")
    dialog = writer.window.findChild(SettingsDialog)
    dialog.pages.setCurrentWidget(dialog.large_model)
    writer.wait(lambda: "not installed" in dialog.large_model.status.text())
    return dialog.large_model


def test_it_is_installed_used_and_removed_without_a_restart(writer, page):
    assert not page.remove.isEnabled()
    writer.may_fetch.set()
    page.install.click()
    writer.wait(page.remove.isEnabled)
    assert "is installed" in page.status.text()
    assert not page.install.isEnabled()
    writer.wait(
        lambda: writer.put("‸") or writer.put("The old dog eats zo‸") or "zorblax" in writer.look()
    )
    page.remove.click()
    writer.wait(lambda: page.install.isEnabled() and not processes())
    assert "not installed" in page.status.text()


def test_an_install_can_be_stopped(writer, page):
    page.install.click()
    page.stop.click()
    writer.may_fetch.set()
    writer.wait(page.install.isEnabled)
    assert "Stopped" in page.status.text()
    assert not installing.status().is_usable


def test_a_folder_that_lacks_the_model_is_named(writer, page, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    writer.may_fetch.set()
    page.from_folder.click()
    writer.wait(page.from_folder.isEnabled)
    assert page.status.text().startswith(f"{tmp_path} has no config.json")
