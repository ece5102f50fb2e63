"""Paths as parameters of commands.

Typer would refuse a whole command for one unreadable file, so that check is off: whoever reads a
file reports it. Windows shells leave `~` and wildcards to the program, so they are expanded here.
"""

import glob
import os
import sys
from pathlib import Path
from typing import Any

import typer


def path_argument(help: str, **options: Any) -> Any:
    return typer.Argument(help=help, readable=False, callback=_expand_home, **options)


def path_option(help: str, *names: str, **options: Any) -> Any:
    return typer.Option(*names, help=help, readable=False, callback=_expand_home, **options)


def paths_argument(help: str, **options: Any) -> Any:
    return typer.Argument(help=help, readable=False, callback=_expand_all, **options)


def matching_paths(pattern: Path) -> list[Path]:
    """What `*` and `?` match, or else the pattern itself. Brackets are letters of a name."""
    escaped = str(pattern).replace("[", "[[]")
    return [Path(name) for name in sorted(glob.glob(escaped))] or [pattern]


def _expand_home(path: Path | None) -> Path | None:
    # Word's lock files are called ~$name.docx, and name no user.
    if sys.platform == "win32" and path and Path(path).parts[:1] == ("~",):
        return Path(os.path.expanduser(path))
    return path


def _expand_all(paths: list[Path] | None) -> list[Path] | None:
    if sys.platform == "win32" and paths:
        return [found for path in paths for found in matching_paths(_expand_home(path) or path)]
    return paths
