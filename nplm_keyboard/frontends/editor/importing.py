"""Importing a personal corpus from the editor, with progress, cancelling and a report."""

import threading
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QProgressDialog, QWidget

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.documents.importers.report import ImportReport, SeveralSendersError
from nplm_keyboard.frontends.widgets.plain import APP_NAME, message_box, show_error
from nplm_keyboard.frontends.widgets.service import AssistantService
from nplm_keyboard.system.translation import tr

_PATTERNS = "*.txt *.md *.html *.htm *.docx *.odt *.rtf *.pdf *.eml *.mbox"


def choose_files(parent: QWidget, service: AssistantService) -> None:
    kinds = tr("Documents and mail ({0})", _PATTERNS)
    if names := QFileDialog.getOpenFileNames(parent, tr("Learn from Files"), "", kinds)[0]:
        import_paths(parent, service, [Path(name) for name in names])


def choose_folder(parent: QWidget, service: AssistantService) -> None:
    if name := QFileDialog.getExistingDirectory(parent, tr("Learn from a Folder")):
        import_paths(parent, service, [Path(name)])


def import_paths(
    parent: QWidget, service: AssistantService, paths: list[Path], senders: tuple[str, ...] = ()
) -> None:
    cancelled = threading.Event()
    dialog = QProgressDialog(tr("Learning from your writing…"), tr("Cancel"), 0, 0, parent)
    dialog.setWindowTitle(APP_NAME)
    dialog.setAutoReset(False)
    dialog.canceled.connect(cancelled.set)
    dialog.show()

    def show(done: int, total: int) -> None:
        if not cancelled.is_set():
            dialog.setRange(0, total if total > 1 else 0)
            dialog.setValue(done)

    def work(assistant: Assistant) -> ImportReport | SeveralSendersError:
        # The parsers cost time and memory that plain typing should not pay.
        from nplm_keyboard.documents.importers.corpus import import_corpus

        try:
            return import_corpus(
                paths,
                assistant.profile.texts.import_text,
                senders,
                lambda done, total: service.post(lambda: show(done, total)),
                lambda: cancelled.is_set() or service.closing.is_set(),
            )
        except SeveralSendersError as error:
            return error

    def finish(outcome: ImportReport | SeveralSendersError | str) -> None:
        dialog.hide()
        dialog.deleteLater()
        if isinstance(outcome, str):
            show_error(parent, outcome)
        elif isinstance(outcome, ImportReport):
            box = message_box(parent, outcome.summary)
            box.setDetailedText("\n".join([*outcome.skipped, *outcome.learned_lines]))
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            box.open()
        else:
            addresses = [address for address, _ in outcome.senders.most_common()]
            question = tr("Only your own mail is learned. Which address is yours?")
            own, chosen = QInputDialog.getItem(parent, APP_NAME, question, addresses, 0, False)
            if chosen:
                import_paths(parent, service, paths, (own,))

    service.change(work, finish, finish, long=True)
