"""The kinds of file that are read. Importing this loads no parser."""

from pathlib import Path

PLAIN = (".txt", ".text")
MARKDOWN = (".md", ".markdown")
HTML = (".html", ".htm", ".xhtml")
OFFICE = (".docx", ".odt", ".rtf", ".pdf")
MESSAGES = (".eml", ".emlx")
MAILBOXES = (".mbox", ".mbx")
TEXT_SUFFIXES = (*PLAIN, *MARKDOWN, *HTML)
SUFFIXES = (*TEXT_SUFFIXES, *OFFICE, *MESSAGES, *MAILBOXES)


def suffix_of(path: Path) -> str:
    return path.suffix.lower()


def patterns() -> str:
    """For a file dialog, some of which tell capitals from small letters."""
    return " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
