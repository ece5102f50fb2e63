"""Where the bundled models and resources lie."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
ENGLISH_MODEL = _ROOT / "models" / "en"
CHINESE_MODEL = _ROOT / "models" / "zh"
