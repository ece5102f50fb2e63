"""Installing and removing. All is made in a folder aside, which is renamed once it is whole."""

import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from nplm_keyboard.model.large import folder as installed
from nplm_keyboard.model.large import release as pinned
from nplm_keyboard.model.large.fetching import fetch
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.children import start_module
from nplm_keyboard.system.errors import ModelError, reason
from nplm_keyboard.system.home import data_home
from nplm_keyboard.system.translation import tr

Progress = Callable[[int, int], None]
_MEGABYTE = 1_000_000
_POLL_SECONDS = 0.2
# Windows deletes no open file, and a running front end takes a second or two to let go.
_TRIES_TO_DELETE = 25


class Status(NamedTuple):
    is_usable: bool
    has_files: bool
    message: str


def _unfinished() -> Path:
    return data_home() / "large-model.unfinished"


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _megabytes(size: int) -> int:
    return -(-size // _MEGABYTE)


def offer() -> str:
    """What a writer should know before they agree."""
    release = pinned.RELEASE
    return tr(
        "{0} improves English suggestions. It comes from huggingface.co/{1} under the {2} licence, "
        "and takes {3} MB of disk and about 400 MB of memory. What you type stays on this "
        "computer.",
        *(release.name, release.repository, release.licence, _megabytes(release.size)),
    )


def status() -> Status:
    folder = installed.large_model_folder()
    if installed.installed_at(folder) is None:
        if _unfinished().exists() or folder.exists():
            return Status(False, True, tr("The large model’s installation is unfinished."))
        return Status(False, False, tr("The large model is not installed."))
    try:
        manifest = installed.checked_manifest(folder)
        installed.require(installed.TO_RUN)
    except ModelError as error:
        return Status(False, True, str(error))
    facts = manifest.name, manifest.licence, _megabytes(_size(folder)), folder
    return Status(True, True, tr("{0} ({1}, {2} MB) is installed in {3}.", *facts))


@contextmanager
def _changing() -> Iterator[None]:
    try:
        data_home().mkdir(parents=True, exist_ok=True)
        with FileLock(data_home() / "large-model.lock", timeout=0):
            yield
    except Timeout as error:
        raise ModelError(tr("The large model is being installed or removed already.")) from error
    except OSError as error:
        raise ModelError(
            tr("Cannot change the large model in {0}: {1}.", data_home(), reason(error))
        ) from error


def check_requirements() -> None:
    installed.require(installed.TO_INSTALL)


def install(source: Path | None = None, progress: Progress = lambda done, total: None) -> Status:
    """From the hub, or with no network from `source`. A failure keeps only what was downloaded.

    `progress` hears of megabytes done and in all. It may raise, to stop the work.
    """

    def report(size: int) -> None:
        progress(_megabytes(size), _megabytes(release.size))

    check_requirements()
    release, folder = pinned.RELEASE, installed.large_model_folder()
    fetched, built = _unfinished() / "fetched", _unfinished() / "built"
    with _changing():
        _delete(built)
        _check_space(2 * release.size + release.size // 20 - _size(fetched))
        fetched.mkdir(parents=True, exist_ok=True)
        try:
            fetch(release, fetched, source, report)
            _convert(fetched, built, lambda: report(release.size))
            checksums = {name: installed.checksum(built / name) for name in installed.FILES}
            manifest = installed.Manifest(
                release.name, release.revision, release.licence, checksums
            )
            write_atomically(built / installed.MANIFEST, msgspec.json.encode(manifest))
            _uninstall(folder)
            built.rename(folder)
            _delete(fetched)
        finally:
            shutil.rmtree(built, ignore_errors=True)
            with suppress(OSError):  # unless it holds something to resume from
                if source or not _size(fetched):
                    _delete(fetched)
                _unfinished().rmdir()
    return status()


def remove() -> Status:
    with _changing():
        _uninstall(installed.large_model_folder())
        _delete(_unfinished())
    return status()


def _check_space(needed: int) -> None:
    if (free := shutil.disk_usage(data_home()).free) < needed:
        raise ModelError(
            tr(
                "Installing the large model takes {0} MB in {1}, and only {2} MB is free.",
                *(_megabytes(needed), data_home(), free // _MEGABYTE),
            )
        )


def _convert(fetched: Path, built: Path, waiting: Callable[[], None]) -> None:
    with start_module("nplm_keyboard.model.large.converting", [fetched, built]) as process:
        try:
            while process.poll() is None:
                waiting()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
        finally:
            process.kill()
        if process.returncode:
            cause = process.stdout.read().decode(errors="replace") if process.stdout else ""
            cause = cause or tr("it was stopped, perhaps for lack of memory")
            raise ModelError(tr("Cannot prepare the large model: {0}.", cause))


def _uninstall(folder: Path) -> None:
    if folder.is_symlink():  # what it points to may serve other profiles
        folder.unlink()
    (folder / installed.MANIFEST).unlink(missing_ok=True)
    _delete(folder)


def _delete(folder: Path) -> None:
    for tries_left in reversed(range(_TRIES_TO_DELETE)):
        try:
            if folder.exists():
                shutil.rmtree(folder)
            return
        except PermissionError:
            if not tries_left:
                raise
            time.sleep(_POLL_SECONDS)
