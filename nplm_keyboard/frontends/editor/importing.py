"""Importing a personal corpus from the editor, with progress, cancelling and a report."""

import threading
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog, QProgressDialog, QWidget

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.assistant.jobs import Jobs
from nplm_keyboard.documents.importers.kinds import patterns
from nplm_keyboard.documents.importers.report import ImportReport, SeveralSendersError
from nplm_keyboard.frontends.widgets.plain import APP_NAME, show_error, show_report
from nplm_keyboard.system.translation import tr


def choose_files(parent: QWidget, jobs: Jobs) -> None:
    kinds = tr("Documents and mail ({0});;All files (*)", patterns())
    if names := QFileDialog.getOpenFileNames(parent, tr("Learn from Files"), "", kinds)[0]:
        import_paths(parent, jobs, [Path(name) for name in names])


def choose_folder(parent: QWidget, jobs: Jobs) -> None:
    if name := QFileDialog.getExistingDirectory(parent, tr("Learn from a Folder")):
        import_paths(parent, jobs, [Path(name)])


def import_paths(
    parent: QWidget, jobs: Jobs, paths: list[Path], senders: tuple[str, ...] = ()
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
        try:
            return assistant.learn_files(
                paths,
                senders,
                progress=lambda done, total: jobs.post(lambda: show(done, total)),
                cancelled=lambda: cancelled.is_set() or jobs.closing.is_set(),
            )
        except SeveralSendersError as error:
            return error

    def finish(outcome: ImportReport | SeveralSendersError | str) -> None:
        dialog.hide()
        dialog.deleteLater()
        if isinstance(outcome, str):
            show_error(parent, outcome)
        elif isinstance(outcome, ImportReport):
            details = [*outcome.failure_lines, *outcome.skipped, *outcome.learned_lines]
            show_report(parent, outcome.summary, details)
        else:
            addresses = [address for address, _ in outcome.senders.most_common()]
            question = tr("Only your own mail is learned. Which address is yours?")
            own, chosen = QInputDialog.getItem(parent, APP_NAME, question, addresses, 0, False)
            if chosen:
                import_paths(parent, jobs, paths, (own,))

    jobs.change(work, finish, finish, long=True)
