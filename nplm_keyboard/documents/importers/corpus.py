"""Importing a personal corpus: each file's documents are handed to the store in turn."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from nplm_keyboard.documents.importers import mailboxes
from nplm_keyboard.documents.importers.finding import find_files
from nplm_keyboard.documents.importers.mailboxes import Envelope
from nplm_keyboard.documents.importers.prose import blaming, is_mail, read_documents, read_message
from nplm_keyboard.documents.importers.report import ImportReport, SeveralSendersError
from nplm_keyboard.system.errors import DocumentError, UserError
from nplm_keyboard.system.translation import tr

#: Takes a file's name, all its documents by one sender, and that sender ("" if it is not mail).
#: Returns how many words were new or, given no documents, how many it removed.
Store = Callable[[str, Sequence[str], str], int]


class _CancelledError(Exception):
    pass


def import_corpus(
    paths: Iterable[Path],
    store: Store,
    senders: Iterable[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> ImportReport:
    """A file that cannot be read stops no other. A write that fails ends the import."""
    report = ImportReport()
    job = _Import(store, cancelled, report)
    try:
        files = job.in_date_order(find_files(paths, report.skipped))
        own = sorted(set(map(_own_address, senders))) or job.only_sender(files)
        for done, path in enumerate(files):
            progress(done, len(files))
            try:
                job.take(path, own)
            except UserError as error:
                report.failure, report.not_stored = str(error), files[done:]
                return report
        progress(len(files), len(files))
    except _CancelledError:
        report.cancelled = True
    return report


def _own_address(sender: str) -> str:
    if address := mailboxes.address_in(sender.strip()):
        return address
    raise UserError(tr("“{0}” is not an e-mail address.", sender))


class _Import:
    def __init__(self, store: Store, cancelled: Callable[[], bool], report: ImportReport) -> None:
        self._store, self._cancelled, self._report = store, cancelled, report

    def _check(self) -> None:
        if self._cancelled():
            raise _CancelledError

    def _messages(self, path: Path) -> Iterator[tuple[Envelope, bytes]]:
        messages = mailboxes.raw_messages(path)
        while True:
            self._check()
            with blaming(path):
                if (raw := next(messages, None)) is None:
                    return
                envelope = mailboxes.envelope_of(raw)
            if not envelope.deleted:
                yield envelope, raw

    def _envelopes(self, path: Path) -> Iterator[Envelope]:
        with suppress(DocumentError):  # an unreadable file is reported when its turn comes
            yield from (envelope for envelope, _ in self._messages(path))

    def in_date_order(self, files: list[Path]) -> list[Path]:
        """Single messages follow the other files, oldest first."""

        def date(path: Path) -> float:
            envelopes = self._envelopes(path) if mailboxes.is_message(path) else ()
            return max((envelope.sent or 0 for envelope in envelopes), default=0)

        return sorted(files, key=date)

    def only_sender(self, files: list[Path]) -> list[str]:
        found: Counter[str] = Counter()
        any_sent = False
        for path in filter(is_mail, files):
            for envelope in self._envelopes(path):
                found[envelope.sender] += 1
                any_sent |= bool(envelope.sender) and not envelope.received
        del found[""]
        if len(found) > 1 or (found and not any_sent):
            raise SeveralSendersError(found)
        return list(found)

    def take(self, path: Path, own: list[str]) -> None:
        self._check()
        try:
            documents = self._own_mail(path, own) if is_mail(path) else {"": read_documents(path)}
        except DocumentError as error:
            self._report.skipped.append(str(error))
            return
        name = os.path.realpath(path)
        words = {sender: self._store(name, texts, sender) for sender, texts in documents.items()}
        if authors := [sender for sender, texts in documents.items() if texts]:
            self._report.learned.append((path, sum(words[sender] for sender in authors)))
            self._report.senders[path] = list(filter(None, authors))
        elif any(words.values()):
            self._report.emptied.append(path)
        elif "" in documents:
            self._report.skipped.append(tr("Skipped {0}: it holds no prose.", path))
        else:
            self._report.skipped.append(
                tr("Skipped {0}: it holds no mail from {1} with any prose.", path, ", ".join(own))
            )

    def _own_mail(self, path: Path, own: list[str]) -> dict[str, list[str]]:
        dated: dict[str, list[tuple[float, str]]] = {sender: [] for sender in own}
        seen: set[tuple[str, str]] = set()
        senders: set[str] = set()
        sent = 0.0
        for number, (envelope, raw) in enumerate(self._messages(path), 1):
            sent = envelope.sent or sent  # one with no date stays beside its neighbour
            if raw:
                senders.add(envelope.sender)
            if envelope.sender not in dated:
                continue
            try:
                text = read_message(raw, path)
            except DocumentError:
                self._report.skipped.append(
                    tr("Skipped message {0} of {1}: it cannot be decoded.", number, path)
                )
                continue
            if text and not (envelope.identity and (envelope.identity, text) in seen):
                seen.add((envelope.identity, text))
                dated[envelope.sender].append((sent, text))
        if senders == {""}:
            raise DocumentError(tr("Cannot read {0}: it is not mail, or names no sender.", path))
        if not senders:
            return {"": []}
        return {
            sender: [text for _, text in sorted(texts, key=lambda message: message[0])]
            for sender, texts in dated.items()
        }
