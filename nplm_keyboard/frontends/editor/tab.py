"""One open document: an editor, and what ties it to a file."""

import secrets
import time
from pathlib import Path

from PySide6.QtCore import Signal

from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.documents.document import Document, Encoding, Stamp, stamp_of
from nplm_keyboard.frontends.editor.editor import Editor
from nplm_keyboard.system.translation import tr


class Tab(Editor):
    file_changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.path: Path | None = None
        self.encoding = Encoding()
        self.stamp: Stamp | None = None
        self.noticed_stamp: Stamp | None = None  # the last that the writer was told of
        self.recovery_name = f"{time.time_ns()}-{secrets.token_hex(4)}"  # sorts by age

    @property
    def title(self) -> str:
        return self.path.name if self.path else tr("Untitled")

    @property
    def is_unsaved(self) -> bool:
        return self.document().isModified() and not self.is_blank

    @property
    def is_blank(self) -> bool:
        return self.path is None and self.document().isEmpty()

    @property
    def changed_on_disk(self) -> bool:
        return self.path is not None and stamp_of(self.path) != self.stamp

    @property
    def has_news(self) -> bool:
        """Whether the file has changed in a way that the writer has not been told of."""
        return self.path is not None and stamp_of(self.path) != self.noticed_stamp

    def show_document(self, document: Document) -> None:
        self.load(document.text)
        self.bind(document.path, document.encoding, document.stamp)

    def bind(self, path: Path | None, encoding: Encoding, stamp: Stamp | None) -> None:
        self.path, self.encoding = path, encoding
        self.stamp = self.noticed_stamp = stamp
        self.document().setModified(False)
        self.file_changed.emit()

    def snapshot(self) -> Document:
        return Document(self.exact_text(), self.encoding, self.path, self.stamp)
