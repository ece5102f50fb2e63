"""Printing a document, and writing it as a PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPdfWriter, QTextBlockFormat, QTextCursor, QTextDocument

from nplm_keyboard.assistant import Settings
from nplm_keyboard.frontends.editor.tab import Tab
from nplm_keyboard.frontends.widgets.plain import APP_NAME, show_error
from nplm_keyboard.frontends.widgets.questions import ask_where_to_write
from nplm_keyboard.frontends.widgets.theme import text_font
from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.errors import reason
from nplm_keyboard.system.translation import tr


def _pages(tab: Tab, settings: Settings) -> QTextDocument:
    """In the writer's type and spacing, black on white whatever the theme."""
    document = QTextDocument()
    document.setDefaultFont(text_font(settings))
    document.setPlainText(tab.document().toRawText())
    spacing, cursor = QTextBlockFormat(), QTextCursor(document)
    proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight
    spacing.setLineHeight(settings.line_spacing, proportional.value)
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeBlockFormat(spacing)
    return document


def print_text(tab: Tab, settings: Settings) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # it looks for printers

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(tab.title)
    if QPrintDialog(printer, tab).exec():
        _pages(tab, settings).print_(printer)


def _with_pdf_suffix(path: Path) -> Path:
    return path if path.suffix.lower() == ".pdf" else path.with_name(path.name.rstrip(".") + ".pdf")


def export_pdf(tab: Tab, settings: Settings) -> None:
    start = (tab.path or Path.home() / tab.title).with_suffix(".pdf")
    kinds = tr("PDF files (*.pdf)")
    path = ask_where_to_write(tab, tr("Export as PDF"), start, kinds, _with_pdf_suffix)
    if path is None:
        return
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(tab.title)
    writer.setCreator(APP_NAME)
    _pages(tab, settings).print_(writer)
    try:
        write_atomically(path, bytes(buffer.data().data()))
    except OSError as error:
        show_error(tab, tr("Cannot save {0}: {1}.", path, reason(error)))
