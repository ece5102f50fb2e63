"""Prose from Word's .docx and OpenDocument's .odt, which are both XML in a zip archive."""

import io
import posixpath
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from lxml import etree

from nplm_keyboard.documents.importers.spacing import OMITTED
from nplm_keyboard.documents.importers.styles import is_code_or_quotation, with_descendants
from nplm_keyboard.documents.importers.tables import (
    CELL_END,
    ROW_END,
    ROW_START,
    TABLE_END,
    mark_rows,
)
from nplm_keyboard.system.errors import DocumentError
from nplm_keyboard.system.reading import MEGABYTE
from nplm_keyboard.system.translation import tr

Element = etree._Element

_MAX_XML_BYTES = 200 * MEGABYTE
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_WORD_GAPS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_ODT_GAPS = {"line-break": "\n", "s": " ", "tab": "\t"}
_TABLE_EDGES = {
    (event, name): edge
    for table, row, cell in (("tbl", "tr", "tc"), ("table", "table-row", "table-cell"))
    for event, name, edge in (
        ("start", row, ROW_START),
        ("end", cell, CELL_END),
        ("end", row, ROW_END),
        ("end", table, TABLE_END),
    )
}
_ODT_NOT_PROSE = """tracked-changes note-citation annotation binary-data table-of-content title
    desc hidden-text placeholder ruby-text""".split()  # noqa: SIM905


class _Package:
    def __init__(self, data: bytes, path: Path) -> None:
        if data.startswith(_OLE_SIGNATURE):
            raise DocumentError(
                tr("Cannot read {0}: it needs a password, or is in Word's old format.", path)
            )
        self._archive, self._path = zipfile.ZipFile(io.BytesIO(data)), path
        self.names = set(self._archive.namelist())

    def xml(self, name: str) -> Element:
        if self._archive.getinfo(name).file_size > _MAX_XML_BYTES:
            limit = _MAX_XML_BYTES // MEGABYTE
            raise DocumentError(
                tr("Cannot read {0}: its text unpacks to over {1} MB.", self._path, limit)
            )
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self._archive.read(name), parser)

    def related(self, part: str) -> dict[str, str]:
        """The parts that an Office Open XML part refers to, by the last word of their type."""
        folder, name = posixpath.split(part)
        relations = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for relation in self.xml(relations) if relations in self.names else ():
            target = posixpath.normpath(posixpath.join("/", folder, relation.get("Target", "")))
            if target[1:] in self.names:
                found[posixpath.basename(relation.get("Type", ""))] = target[1:]
        return found


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str:
    """In any namespace, as Word's strict format has its own."""
    items = element.items() if element is not None else []
    return next((str(value) for key, value in items if str(key).endswith("}" + name)), "")


def _paragraphs(root: Element, tags: list[str], text_of: Callable[[Element], str]) -> str:
    """A note or a text box inside a paragraph follows it, so that no sentence is cut in two."""
    texts = []
    wanted = [*tags, *(f"{{*}}{name}" for _, name in _TABLE_EDGES)]
    for event, element in reversed(list(etree.iterwalk(root, ("start", "end"), tag=wanted))):
        if edge := _TABLE_EDGES.get((event, _name(element))):
            texts.append(edge)
        elif event == "start" and _name(element) in ("p", "h"):
            texts.append(text_of(element))
            element.clear(keep_tail=True)
    return "\n".join(mark_rows("\n".join(reversed(texts)).splitlines()))


def docx_prose(data: bytes, path: Path) -> str:
    package = _Package(data, path)
    main = package.related("").get("officeDocument", "word/document.xml")
    related = package.related(main)
    styles = _word_styles(package.xml(related["styles"])) if "styles" in related else {}
    parts = [main, *(related[kind] for kind in ("footnotes", "endnotes") if kind in related)]
    return "\n".join(_word_prose(package.xml(part), styles) for part in parts)


def _word_styles(root: Element) -> dict[str, bool]:
    """For each style's id, which is in the menus' language, whether its text is left out."""
    styles = {_attribute(style, "styleId"): style for style in root.iter("{*}style")}
    names = {key: _attribute(style.find("{*}name"), "val") for key, style in styles.items()}
    parents = {key: _attribute(style.find("{*}basedOn"), "val") for key, style in styles.items()}
    unwanted = with_descendants({k for k in styles if is_code_or_quotation(names[k])}, parents)
    return {key: key in unwanted for key in styles}


def _word_prose(root: Element, styles: dict[str, bool]) -> str:
    word = str(root.tag).removesuffix(_name(root))
    # A text box is stored twice, and moved text at both its places.
    etree.strip_elements(root, "{*}Fallback", f"{word}moveFrom", f"{word}del", f"{word}rt")
    for mark in list(
        root.iter(*(word + n for n in ("pStyle", "rStyle", "vanish", "showingPlcHdr")))
    ):
        value = _attribute(mark, "val")
        if _name(mark).endswith("Style"):
            unwanted = styles[value] if value in styles else is_code_or_quotation(value)
        else:
            unwanted = value not in ("0", "false", "off")
        # Two levels up is the paragraph, run or placeholder; a tracked old style lies deeper.
        for styled in list(mark.iterancestors())[1:2] if unwanted else ():
            is_hidden = styled.find(f"{word}rPr/{word}vanish") is not None
            styled.clear()
            if _name(styled) == "r" and not is_hidden:
                etree.SubElement(styled, f"{word}t").text = OMITTED

    def text_of(paragraph: Element) -> str:
        parts = paragraph.iter(f"{word}t", *(word + name for name in _WORD_GAPS))
        return "".join(_WORD_GAPS.get(_name(part)) or part.text or "" for part in parts)

    return _paragraphs(root, [f"{word}p"], text_of)


def odt_prose(data: bytes, path: Path) -> str:
    package = _Package(data, path)
    manifest = "META-INF/manifest.xml"
    if (
        manifest in package.names
        and package.xml(manifest).find(".//{*}encryption-data") is not None
    ):
        raise DocumentError(tr("Cannot read {0}: it needs a password.", path))
    body = package.xml("content.xml")
    sheets = [body, *(package.xml(name) for name in package.names & {"styles.xml"})]
    hidden, quoting = _unwanted_odt_styles([style for s in sheets for style in s.iter("{*}style")])
    etree.strip_elements(body, *(f"{{*}}{name}" for name in _ODT_NOT_PROSE), with_tail=False)
    for part in list(body.iter("{*}p", "{*}h", "{*}span")):
        style = _attribute(part, "style-name")
        if style in hidden or style in quoting or is_code_or_quotation(style):
            part.clear(keep_tail=True)
            part.text = None if style in hidden else OMITTED
    return _paragraphs(body, ["{*}p", "{*}h"], lambda paragraph: "".join(_odt_texts(paragraph)))


def _unwanted_odt_styles(styles: list[Element]) -> tuple[set[str], set[str]]:
    """Those that hide text, and those of code or quotations."""
    parents = {_attribute(s, "name"): _attribute(s, "parent-style-name") for s in styles}
    hidden = {
        _attribute(style, "name")
        for style in styles
        if _attribute(style.find("{*}text-properties"), "display") == "none"
    }
    named = set(filter(is_code_or_quotation, [*parents, *parents.values()]))
    return with_descendants(hidden, parents), with_descendants(named, parents)


def _odt_texts(element: Element) -> Iterator[str]:
    # A line end in the XML itself is only layout.
    yield _ODT_GAPS.get(_name(element)) or (element.text or "").replace("\n", " ")
    for child in element:
        yield from _odt_texts(child)
        yield (child.tail or "").replace("\n", " ")
