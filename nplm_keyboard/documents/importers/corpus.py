"""Finding the files of a personal corpus, and reading each by its kind."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nplm_keyboard.documents.importers import mail, markup, office
from nplm_keyboard.documents.importers.report import ImportReport, SeveralSendersError
from nplm_keyboard.system.errors import DocumentError, UserError, reason
from nplm_keyboard.system.reading import MEGABYTE, read_bytes, read_text
from nplm_keyboard.system.translation import tr

_MAX_OFFICE_BYTES = 500 * MEGABYTE  # mostly pictures
_TEXT_READERS = {
    ".txt": markup.unwrap,
    **dict.fromkeys([".md", ".markdown"], markup.markdown_prose),
    **dict.fromkeys([".html", ".htm"], markup.html_prose),
}
_OFFICE_READERS = {
    ".docx": office.docx_prose,
    ".odt": office.odt_prose,
    ".rtf": office.rtf_prose,
    ".pdf": office.pdf_prose,
}
SUFFIXES = (*_TEXT_READERS, *_OFFICE_READERS, *mail.SUFFIXES)


class _CancelledError(Exception):
    pass


def import_corpus(
    paths: Iterable[Path],
    store: Callable[[str, str], int],
    senders: Iterable[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> ImportReport:
    """Hand each file's name and prose to `store`, which says how many words were new."""

    def check() -> None:
        if cancelled():
            raise _CancelledError

    report = ImportReport()
    try:
        files = list(dict.fromkeys(_find_files(paths, report.skipped)))
        own = {sender.strip().lower() for sender in senders} or _only_sender(files, check)
        for done, path in enumerate(files):
            progress(done, len(files))
            check()
            try:
                prose = _read_prose(path, own, check, report.skipped)
            except DocumentError as error:
                report.skipped.append(str(error))
            else:
                report.learned.append((path, store(os.path.realpath(path), prose)))
        progress(len(files), len(files))
    except _CancelledError:
        report.cancelled = True
    return report


def _find_files(paths: Iterable[Path], skipped: list[str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        skipped.append(tr("Cannot read {0}: {1}.", error.filename, reason(error)))

    for path in paths:
        if not os.path.isdir(path):
            yield path
            continue
        for folder, folders, names in os.walk(path, onerror=note):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))


def _only_sender(files: list[Path], check: Callable[[], None]) -> set[str]:
    found: Counter[str] = Counter()
    for path in files:
        if path.suffix.lower() in mail.SUFFIXES:
            # An unreadable file is reported when its turn comes.
            with suppress(DocumentError), _blaming(path):
                for raw in mail.raw_messages(path):
                    check()
                    found[mail.sender(raw)] += 1
    del found[""]
    if len(found) > 1:
        raise SeveralSendersError(found)
    return set(found)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (UserError, _CancelledError):
        raise
    except OSError as error:
        raise DocumentError(tr("Cannot read {0}: {1}.", path, reason(error))) from error
    # These parsers raise almost anything on a bad file, with messages that may quote its text.
    except Exception as error:
        raise DocumentError(
            tr("Cannot read {0}: it is damaged, or not a {1} file.", path, path.suffix.lower())
        ) from error


def _read_prose(path: Path, own: set[str], check: Callable[[], None], skipped: list[str]) -> str:
    suffix = path.suffix.lower()
    with _blaming(path):
        if suffix in _TEXT_READERS:
            prose = _TEXT_READERS[suffix](read_text(path))
        elif suffix in _OFFICE_READERS:
            prose = _OFFICE_READERS[suffix](read_bytes(path, _MAX_OFFICE_BYTES), path)
        elif suffix in mail.SUFFIXES:
            prose = _own_mail(path, own, check, skipped)
        else:
            path.stat()
            raise DocumentError(
                tr("Skipped {0}: only {1} files are read.", path, " ".join(SUFFIXES))
            )
    if not any(map(str.isalpha, prose)):
        raise DocumentError(tr("Skipped {0}: it holds no prose.", path))
    return prose


def _own_mail(path: Path, own: set[str], check: Callable[[], None], skipped: list[str]) -> str:
    texts = []
    for number, raw in enumerate(mail.raw_messages(path), 1):
        check()
        try:
            with _blaming(path):
                if mail.sender(raw) in own:
                    texts.append(mail.mail_prose(raw, path))
        except DocumentError:
            skipped.append(tr("Skipped message {0} of {1}: it cannot be decoded.", number, path))
    if not texts:
        senders = ", ".join(sorted(own)) or tr("you")
        raise DocumentError(tr("Skipped {0}: it holds no mail from {1}.", path, senders))
    return "\n".join(texts)
