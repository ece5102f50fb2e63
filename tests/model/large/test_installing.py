import errno
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import psutil
import pytest
from huggingface_hub import constants
from typer.testing import CliRunner

from nplm_keyboard.cli.commands import make_app
from nplm_keyboard.model.large import fetching, folder, installing, release
from nplm_keyboard.system.errors import ModelError
from tests.helpers import assert_plain_failure, invoke, run, wait_for
from tests.processes import has_ended

WEIGHTS = "model.safetensors"
WITH_RELEASE = """
import pickle, sys
from nplm_keyboard.cli.main import main
from nplm_keyboard.model.large import release
release.RELEASE = pickle.loads(open(sys.argv.pop(1), "rb").read())
main()
"""


@pytest.fixture
def hub(tiny, monkeypatch):
    """Serves the tiny model. `.send` may be replaced, to alter or hold up the weights."""
    state = SimpleNamespace(asked=[], send=lambda stream, data: stream.write(data), status=None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removeprefix(f"/tests/Tiny/resolve/{tiny.release.revision}/")
            first = int(self.headers.get("Range", "bytes=0-")[6:-1])
            state.asked.append((name, first))
            data = b"" if state.status else (tiny.source / name).read_bytes()[first:]
            self.send_response(state.status or (206 if first else 200))
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            state.send(self.wfile, data) if name == WEIGHTS else self.wfile.write(data)

        def log_message(self, *_):
            pass

    tiny.stand_in(monkeypatch)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield state
        server.shutdown()


def start_install(tiny, *options):
    command = [sys.executable, "-c", WITH_RELEASE, tiny.release_file, "large-model", "install"]
    return subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL)


def left_in(home):
    return sorted(path.name for path in home.iterdir() if path.suffix != ".lock")


def test_it_says_the_size_and_licence_and_downloads_only_once_agreed(hub, home):
    declined = CliRunner().invoke(make_app(), ["large-model", "install"], input="n\n")
    assert declined.exit_code == 1
    assert "MIT licence" in declined.output
    assert "1 MB" in declined.output
    assert hub.asked == []

    assert f"is installed in {home}" in invoke("large-model", "install", "--yes")
    assert "Tiny (MIT" in invoke("large-model", "status")
    assert left_in(home) == ["large-model"]
    assert "not installed" in invoke("large-model", "remove")
    assert left_in(home) == []


def test_a_folder_needs_no_network(hub, tiny):
    assert "is installed" in invoke("large-model", "install", "--from", tiny.source)
    assert hub.asked == []


def test_a_killed_download_is_not_used_and_resumes(hub, tiny, home):
    part, killed = home / "large-model.unfinished" / "fetched" / WEIGHTS, threading.Event()
    whole, hub.send = hub.send, lambda stream, data: (stream.write(data[:-9]), killed.wait())
    with start_install(tiny, "--yes") as process:
        wait_for(lambda: part.exists() and part.stat().st_size)
        with pytest.raises(ModelError, match="being installed"):
            installing.remove()
        process.kill()
    killed.set()
    assert installing.status() == (False, True, "The large model’s installation is unfinished.")

    hub.send, hub.asked, kept = whole, [], part.stat().st_size
    assert installing.install().is_usable
    assert hub.asked == [(WEIGHTS, kept)]


def test_an_install_that_is_killed_while_converting_leaves_no_model_or_process(tiny, home):
    with start_install(tiny, "--from", tiny.source) as process:
        wait_for(lambda: psutil.Process(process.pid).children())
        [converter] = psutil.Process(process.pid).children()
        process.kill()
    wait_for(lambda: has_ended(converter))
    assert not installing.status().is_usable
    installing.remove()
    assert left_in(home) == []


def test_a_damaged_download_is_thrown_away(hub):
    whole, hub.send = hub.send, lambda stream, data: stream.write(data[::-1])
    with pytest.raises(ModelError, match=f"download of {WEIGHTS} was damaged"):
        installing.install()
    assert not installing.status().is_usable
    hub.send = whole
    assert installing.install().is_usable


def test_a_hub_that_refuses_gives_one_sentence(hub, home):
    hub.status = 404
    with pytest.raises(ModelError, match=r"\ACannot download.*404.*\Z"):
        installing.install()
    assert left_in(home) == []


def test_a_folder_with_the_wrong_files_is_refused(tiny, tmp_path, home):
    result = run("large-model", "install", "--from", tiny.source)  # the pinned release is wanted
    assert_plain_failure(result, "config.json", release.RELEASE.revision)
    with pytest.raises(ModelError, match=r"has no config\.json"):
        installing.install(tmp_path / "nowhere")
    assert left_in(home) == []


def test_too_little_disk_is_found_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(ModelError, match="only 0 MB is free"):
        installing.install()
    assert hub.asked == []


def test_a_disk_that_fills_up_leaves_the_installed_model_alone(hub, tiny, home, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    tiny.place()
    monkeypatch.setattr(fetching._Growing, "write", fail)
    with pytest.raises(ModelError, match="no space left"):
        installing.install()
    assert installing.status().is_usable
    assert left_in(home) == ["large-model"]


def test_a_failed_conversion_names_its_cause(tiny, home, monkeypatch):
    lacking = tiny.release._replace(files=tiny.release.files[:-1])
    monkeypatch.setattr(release, "RELEASE", lacking)
    with pytest.raises(ModelError, match=r"\ACannot prepare the large model: .*safetensors.*\Z"):
        installing.install(tiny.source)
    assert left_in(home) == []


def test_a_model_that_is_damaged_later_is_reported_and_replaced(hub, tiny):
    with (tiny.place() / folder.WEIGHTS).open("r+b") as file:
        file.write(b"rot")
    assert "damaged (model.onnx.data" in invoke("large-model", "status")
    assert "is installed" in invoke("large-model", "install", "--yes")


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_to_a_model_elsewhere_is_removed_and_that_model_is_left_whole(tiny, home, tmp_path):
    tiny.place()
    elsewhere = folder.large_model_folder().rename(tmp_path / "elsewhere")
    folder.large_model_folder().symlink_to(elsewhere)
    assert not installing.remove().has_files
    assert left_in(home) == []
    assert folder.checked_manifest(elsewhere)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModelError, match=r'needs onnxruntime;.*"\.\[large\]"'):
        installing.install()
