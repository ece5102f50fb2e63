"""Which public model is installed, pinned to the byte."""

from typing import NamedTuple


class File(NamedTuple):
    name: str
    size: int
    sha256: str


class Release(NamedTuple):
    repository: str
    revision: str
    licence: str
    files: tuple[File, ...]

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def size(self) -> int:
        """Of the download, and near enough of what is installed."""
        return sum(file.size for file in self.files)


RELEASE = Release(
    "HuggingFaceTB/SmolLM2-135M",
    "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "Apache-2.0",
    (
        File(
            "config.json",
            704,
            "1d556eab73b69c7f11f64c557a2f9c6f440bd4c6b89bb2584a6b498c92603843",
        ),
        File(
            "tokenizer_config.json",
            3_658,
            "4bb9af56a342753d39374f4016a16574cab299fe088e896f425ce3c433f61424",
        ),
        File(
            "tokenizer.json",
            2_104_556,
            "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        ),
        File(
            "model.safetensors",
            269_060_552,
            "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
        ),
    ),
)
