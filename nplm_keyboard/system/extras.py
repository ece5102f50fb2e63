"""The optional groups of packages that pyproject.toml calls extras."""

from importlib.util import find_spec

from nplm_keyboard.system.errors import MissingExtraError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MissingExtraError(
            f"{purpose} needs the {extra} extra; in NPLM Keyboard’s source folder, run: "
            f'pip install ".[{extra}]"'
        )
