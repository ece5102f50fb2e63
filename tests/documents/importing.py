"""Running an import into a dictionary, in place of a profile."""

from pathlib import Path

from nplm_keyboard.documents.importers.corpus import import_corpus


class Sources(dict):
    """Documents by file name and sender."""

    def __call__(self, name, documents, sender):
        old = self.pop((Path(name).name, sender), [])
        if documents:
            self[Path(name).name, sender] = list(documents)
        return len(" ".join(documents or old).split())


def imported(*paths, **options):
    sources = Sources()
    return sources, import_corpus(paths, sources, **options)


def prose_of(path, content=None, encoding="utf-8"):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    sources, report = imported(path)
    assert report.skipped == []
    ((prose,),) = sources.values()
    return prose
