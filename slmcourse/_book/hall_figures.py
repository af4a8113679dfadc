"""A chapter's figure, laid out again for a slide.

The one run of a cell stores its matplotlib figure beside the picture. A deck draws from that, so
no cell runs again. Where the type would be too small, it is laid out anew for the room that it has.
"""

import io
import pickle
import warnings
import zlib
from base64 import b64encode
from collections.abc import Iterable
from typing import Any

MIME = "application/x-slm-figure"
_PIXELS_PER_INCH = 144  # of a slide that is 1280 wide, so a point is two pixels
_SMALLEST_POINTS = 10
_STRETCH = 1.15  # beyond its size in the book
_NARROW = 5.5  # inches, below which a legend has no room beside the axes
_ON_A_SLIDE = {"svg.hashsalt": "slide", "figure.constrained_layout.use": False}


def stored(figure: Any) -> str | None:
    """The figure with its style, unless it holds something that cannot be stored."""
    import cloudpickle
    import matplotlib
    from contourpy import ContourGenerator

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            needless = isinstance(value, ContourGenerator)  # the contours are traced by now
            return (type(None), ()) if needless else super().reducer_override(value)

    style = {k: v for k, v in dict.items(matplotlib.rcParams) if not k.startswith("backend")}
    content = io.BytesIO()
    manager, figure.canvas.manager = figure.canvas.manager, None  # or loading opens a window
    try:
        Pickler(content).dump((style, figure))
    except (TypeError, pickle.PicklingError):
        return None
    finally:
        figure.canvas.manager = manager
    return b64encode(zlib.compress(content.getvalue(), 1)).decode()


def drawn(content: bytes, room: tuple[int, int], panel: int | None) -> bytes:
    """An SVG for `room` pixels, of the whole figure or of one panel. Or a ValueError."""
    import matplotlib
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.text import Text
    from matplotlib.transforms import Bbox

    style, figure = pickle.loads(zlib.decompress(content))
    FigureCanvasSVG(figure)
    with matplotlib.rc_context(style | _ON_A_SLIDE), warnings.catch_warnings():
        warnings.filterwarnings("error", "constrained_layout not applied")
        figure.set_dpi(72)  # as the SVG has, so that text is measured once
        texts = figure.findobj(Text)
        scale = min(room / figure.get_size_inches()) / _PIXELS_PER_INCH
        sizes = (text.get_fontsize() * scale for text in texts if text.get_text())
        if panel or min(sizes, default=_SMALLEST_POINTS) < _SMALLEST_POINTS:
            for text in texts:
                text.set_fontsize(max(text.get_fontsize(), _SMALLEST_POINTS))
            _lay_out(figure, room, panel)
        figure.set_layout_engine(None)  # or saving would lay it out again
        _pin_legends(figure)
        # The figure's own get_tightbbox measures every axis three times.
        boxes = (part.get_tightbbox() for part in figure.get_children() if part is not figure.patch)
        used = Bbox.union([box for box in boxes if box and box.width])
        picture, frame = io.BytesIO(), used.padded(2).transformed(figure.dpi_scale_trans.inverted())
        figure.savefig(picture, format="svg", dpi=200, bbox_inches=frame, metadata={"Date": None})
    return picture.getvalue()


def _lay_out(figure: Any, room: tuple[int, int], panel: int | None) -> None:
    width, height = (
        min(pixels / _PIXELS_PER_INCH, inches * _STRETCH)
        for pixels, inches in zip(room, figure.get_size_inches(), strict=True)
    )
    if panel:
        _keep_panel(figure, panel)
        width, height = min(width, _NARROW), room[1] / _PIXELS_PER_INCH
    figure.set_size_inches(width, height)
    if width <= _NARROW and figure.legends:
        _legend_below(figure, _entries(figure.legends))
    try:
        if engine := figure.get_layout_engine():
            engine.execute(figure)
    except UserWarning:
        raise ValueError("has too little room: show one panel, or less beside it") from None


def _keep_panel(figure: Any, number: int) -> None:
    """Remove the other panels, and take over the labels that this one shared with them."""
    places = [ax.get_subplotspec() for ax in figure.axes]
    if figure.subfigs or None in places or len(set(places)) < len(places):
        raise ValueError("has a colour bar or nested axes, and can only be shown whole")
    if number > len(places):
        raise ValueError(f"has no panel {number}, only {len(places)}")
    kept = figure.axes[number - 1]
    others = [ax for ax in figure.axes if ax is not kept]
    for name, side in (("x", "labelbottom"), ("y", "labelleft")):
        axis, sharing = getattr(kept, f"{name}axis"), getattr(kept, f"get_shared_{name}_axes")()
        if twins := [getattr(ax, f"{name}axis") for ax in others if sharing.joined(kept, ax)]:
            labels = (each.get_label_text() for each in (axis, *twins))
            axis.set_label_text(next(filter(None, labels), ""))
            axis.set_tick_params(**{side: True})
    own = set(kept.get_legend_handles_labels()[1])
    foreign = {label for ax in others for label in ax.get_legend_handles_labels()[1]} - own
    entries = {k: v for k, v in _entries(figure.legends).items() if not (own and k in foreign)}
    if not kept.get_legend():
        beside = _entries(filter(None, (ax.get_legend() for ax in others)))
        entries |= {label: handle for label, handle in beside.items() if label in own}
    for ax in others:
        ax.remove()
    kept.set_subplotspec(figure.add_gridspec()[0])
    figure.legends.clear()
    if entries:
        figure.legend(entries.values(), entries.keys())


def _entries(legends: Iterable[Any]) -> dict[str, Any]:
    """Each label's handle. Of an error bar a legend keeps only the bar, so the axes are asked."""
    from matplotlib.container import ErrorbarContainer

    entries = {}
    for legend in legends:
        groups = (group for ax in legend.figure.axes for group in ax.containers)
        bars = {bar.get_label(): bar for bar in groups if isinstance(bar, ErrorbarContainer)}
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
            entries[text.get_text()] = bars.get(text.get_text(), handle)
    return entries


def _pin_legends(figure: Any) -> None:
    """Or cropping moves them. One on the right moves up to axes of a fixed shape."""
    allotted, used = (
        max((ax.get_position(original=original).x1 for ax in figure.axes), default=1)
        for original in (True, False)
    )
    for legend in figure.legends:
        is_beside = legend.get_window_extent().x0 > allotted * figure.bbox.width
        anchor = legend.get_bbox_to_anchor().transformed(figure.transFigure.inverted())
        shifted = anchor.translated((used - allotted) * is_beside, 0)
        legend.set_bbox_to_anchor(shifted, figure.transFigure)


def _legend_below(figure: Any, entries: dict[str, Any]) -> None:
    """In as few rows as fit."""
    title = figure.legends[0].get_title().get_text() or None
    look = {
        "fontsize": _SMALLEST_POINTS,
        "frameon": False,
        "columnspacing": 1,
        "handletextpad": 0.4,
        "borderpad": 0,
    }
    for rows in range(1, len(entries) + 1):
        figure.legends.clear()
        legend = figure.legend(
            entries.values(),
            entries.keys(),
            loc="outside lower center",
            ncols=-(-len(entries) // rows),
            title=title,
            **look,
        )
        if legend.get_window_extent().width <= figure.bbox.width:
            return
