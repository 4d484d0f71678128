"""Drawing plots, for pages and for papers."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

lazy from matplotlib import rc_context
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

Panel = tuple[float, Callable[["Axes"], None]]
"""Its height in inches, and how to draw it."""

DARK, LIGHT = "#1f5fae", "#9dc3f0"
# The user's text is not TeX, and stays text in SVG.
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "leanbridge",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def image(panels: Sequence[Panel], format: str) -> bytes:
    """`svg` or `png`."""
    heights, output = [height for height, _ in panels], io.BytesIO()
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((8, sum(heights)), layout="constrained")
        for axes, (_, draw) in zip(
            figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0],
            panels,
            strict=True,
        ):
            draw(axes)
        figure.savefig(
            output, format=format, dpi=200, metadata={"Date": None} if format == "svg" else {}
        )
    return output.getvalue()


def inline(panels: Sequence[Panel]) -> str:
    """An `svg` element, in which the user's text is already escaped."""
    text = image(panels, "svg").decode() if panels else "<svg/>"
    return text[text.index("<svg") :] * bool(panels)
