"""Finding the files under the folders that a writer names."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nplm_keyboard.system.errors import reason
from nplm_keyboard.system.translation import tr

# These hold programs' licences, logs and caches, none of it by the writer.
_PROGRAM_FOLDERS = {"appdata", "node_modules", "site-packages", "__pycache__", "$recycle.bin"}
_HIDDEN_PREFIXES = (".", "~$")  # the second is Word's lock file


def find_files(paths: Iterable[Path], skipped: list[str]) -> list[Path]:
    """Each file once, in order. A folder that cannot be read adds a sentence to `skipped`."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in _walk(path, skipped) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(top: Path, skipped: list[str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        skipped.append(tr("Cannot read {0}: {1}.", error.filename, reason(error)))

    for folder, folders, names in os.walk(top, onerror=note):
        folders[:] = sorted(name for name in folders if _is_writers_folder(Path(folder, name)))
        yield from (path for name in sorted(names) if not _is_hidden(path := Path(folder, name)))


def _is_writers_folder(path: Path) -> bool:
    if path.name == "Library":  # macOS's, as opposed to one that holds a writer's books
        in_home = os.path.realpath(path.parent) == os.path.realpath(os.path.expanduser("~"))
        marks = ("Application Support", "Caches", "Preferences")
        if in_home or any(os.path.isdir(path / name) for name in marks):
            return False
    return path.name.lower() not in _PROGRAM_FOLDERS and not _is_hidden(path)


def _is_hidden(path: Path) -> bool:
    with suppress(OSError):
        status = path.lstat()
        if getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
            return True
        if getattr(status, "st_flags", 0) & stat.UF_HIDDEN:
            return True
    return path.name.startswith(_HIDDEN_PREFIXES)
