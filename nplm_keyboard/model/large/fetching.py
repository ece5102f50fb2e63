"""Getting a release's files, from the hub or a folder, and holding them to their hashes."""

import hashlib
import io
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nplm_keyboard.model.large.release import File, Release
from nplm_keyboard.system.errors import ModelError, reason
from nplm_keyboard.system.translation import tr

Grown = Callable[[int], None]  # hears how many bytes there are so far


class _Growing(io.BufferedWriter):
    def __init__(self, path: Path, grown: Grown) -> None:
        super().__init__(io.FileIO(path, "ab"))
        self._grown = grown

    def write(self, data: Any) -> int:
        written = super().write(data)
        self._grown(self.tell())
        return written


def fetch(release: Release, folder: Path, source: Path | None, progress: Grown) -> None:
    """Fill `folder`, going on from whatever an earlier download left there."""
    done = 0

    def grown(size: int) -> None:
        progress(done + size)

    for file in release.files:
        path = folder / file.name
        if source:
            _copy(release, file, source, path, grown)
        elif not _matches(path, file):
            _download(release, file, path, grown)
        done += file.size
        grown(0)


def _matches(path: Path, file: File) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _copy(release: Release, file: File, source: Path, path: Path, grown: Grown) -> None:
    original = source / file.name
    if not original.is_file():
        names = ", ".join(one.name for one in release.files)
        raise ModelError(tr("{0} has no {1}; it must hold {2}.", source, file.name, names))
    path.unlink(missing_ok=True)
    if original.stat().st_size == file.size:
        with original.open("rb") as stream, _Growing(path, grown) as copy:
            shutil.copyfileobj(stream, copy, 1 << 22)
    if not _matches(path, file):
        path.unlink(missing_ok=True)
        raise ModelError(
            tr(
                "{0} is damaged, or is not from revision {1} of {2}.",
                *(original, release.revision, release.repository),
            )
        )


def _download(release: Release, file: File, path: Path, grown: Grown) -> None:
    from huggingface_hub import constants, errors, hf_hub_url, utils
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if path.exists() and path.stat().st_size >= file.size:
        path.unlink()
    url = hf_hub_url(release.repository, file.name, revision=release.revision)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it logs each retry
    constants.DOWNLOAD_CHUNK_SIZE = 1 << 16  # or on a slow line, Stop is not heard for minutes
    try:
        with disable_progress_bars(), _Growing(path, grown) as stream:
            http_get(url, stream, resume_size=stream.tell(), expected_size=file.size)
    except (utils.httpx.HTTPError, errors.OfflineModeIsEnabled) as error:  # type: ignore[attr-defined]
        raise ModelError(
            tr("Cannot download the large model ({0}); try again to resume.", reason(error))
        ) from error
    except OSError as error:
        if error.errno:  # the disk's; one with no number is about the length, which is judged below
            raise
    if not _matches(path, file):
        path.unlink()
        raise ModelError(tr("The download of {0} was damaged; try again.", file.name))
