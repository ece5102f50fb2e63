"""Loading Qt's binding."""

import builtins


def load_binding() -> None:
    """Call it before importing anything that draws.

    PySide hooks `import` to serve `__feature__`, which is not used here. The hook reads the source
    of every later module, and keeps it all.
    """
    plain_import = builtins.__import__
    import PySide6  # noqa: F401

    builtins.__import__ = plain_import
