"""The plots that commands write. Matplotlib is an extra, and is loaded only to draw."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nplm_keyboard.system.atomic import write_atomically
from nplm_keyboard.system.errors import DocumentError, reason
from nplm_keyboard.system.extras import require_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = ("png", "svg", "pdf")
_HAN_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "Songti SC")
_POINTS = 200


def check_can_plot(path: Path) -> None:
    require_extra("plots", f"Drawing {path.name}", "matplotlib")
    if path.suffix.lower()[1:] not in _FORMATS:
        raise DocumentError(f"Cannot plot to {path}: its name must end in .png, .svg or .pdf.")


@contextmanager
def _drawing(path: Path, title: str, x: str = "", y: str = "") -> Iterator["Axes"]:
    check_can_plot(path)
    import matplotlib
    from matplotlib import font_manager
    from matplotlib.figure import Figure

    installed = font_manager.get_font_names()
    fonts = ["DejaVu Sans", *(name for name in _HAN_FONTS if name in installed)]
    # A word with $ in it is not a formula.
    with matplotlib.rc_context({"font.family": fonts, "text.parse_math": False}):
        figure = Figure((7, 4.5), dpi=130, layout="constrained")
        axes = figure.add_subplot(title=title, xlabel=x, ylabel=y)
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        picture = io.BytesIO()
        figure.savefig(picture, format=path.suffix.lower()[1:])
    try:
        write_atomically(path, picture.getvalue())
    except OSError as error:
        raise DocumentError(f"Cannot write {path}: {reason(error)}.") from error


def plot_losses(
    path: Path, training: Sequence[float], validation: Sequence[tuple[int, float]]
) -> None:
    groups = np.array_split(np.arange(len(training)), min(_POINTS, len(training)))
    losses = np.array(training)
    with _drawing(path, "Loss", "Step", "Nats a token") as axes:
        means = [losses[group].mean() for group in groups]
        axes.plot([group[-1] + 1 for group in groups], means, label="Training, with capitals")
        if validation:
            axes.plot(*np.array(validation).T, "o-", label="Validation")
        axes.legend()


def plot_range_test(
    path: Path, rates: Sequence[float], losses: Sequence[float], recommended: float
) -> None:
    with _drawing(path, "Learning-rate range test", "Learning rate", "Smoothed loss") as axes:
        axes.semilogx(rates, losses)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.axvline(recommended, color="C1", linestyle="--", label=f"Recommended: {recommended:g}")
        axes.legend()


def plot_words(path: Path, words: Sequence[str], points: Sequence[Sequence[float]]) -> None:
    """The first word is the one asked about."""
    with _drawing(path, f"Words near “{words[0]}”, on two principal components") as axes:
        across, up = np.array(points).T
        axes.scatter(across, up, c=["C1"] + ["C0"] * (len(words) - 1))
        for word, (x, y) in zip(words, points, strict=True):
            axes.annotate(word, (x, y), (5, 4), textcoords="offset points")
        axes.set(xticks=[], yticks=[])
        axes.margins(0.12)
