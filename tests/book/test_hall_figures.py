"""A stored figure, drawn again for a slide."""

import re
from base64 import b64decode

import numpy as np
import pytest
from matplotlib.figure import Figure

from slmcourse._book.hall_figures import drawn, stored


def texts(figure, panel=None):
    drawing = drawn(b64decode(stored(figure)), (680, 550), panel).decode()
    return set(re.findall("<!-- (.*?) -->", drawing))


@pytest.fixture
def figure():
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    left.plot([0, 1], label="both")
    left.plot([1, 0], label="left only")
    right.plot([0, 1], label="both")
    left.set(xlabel="first", ylabel="height", yticks=[0.37])
    right.set(xlabel="second")
    right.xaxis.set_major_formatter(lambda value, _: "tick")
    right.contour([[0, 1], [1, 2]])
    return figure


@pytest.mark.parametrize("legend_on_figure", [False, True])
def test_a_panel_takes_the_labels_that_it_shared_and_leaves_the_others(figure, legend_on_figure):
    left = figure.axes[0]
    (figure if legend_on_figure else left).legend(*left.get_legend_handles_labels())
    assert texts(figure, panel=2) == {"second", "height", "0.37", "tick", "both"}
    assert {"first", "second", "left only"} <= texts(figure)


@pytest.mark.parametrize("legend_on_figure", [False, True])
def test_a_panels_legend_keeps_the_marker_of_an_error_bar(figure, legend_on_figure):
    for ax in figure.axes:
        ax.errorbar([0.5], [0.5], [0.1], marker="s", markerfacecolor="#000001", label="measured")
    left = figure.axes[0]
    (figure if legend_on_figure else left).legend(*left.get_legend_handles_labels())
    drawing = drawn(b64decode(stored(figure)), (680, 550), 2).decode()
    assert "fill: #000001" in drawing.partition('id="legend_1"')[2]


@pytest.mark.parametrize("place", ["outside right center", "outside lower center"])
def test_cropping_keeps_a_legend_in_the_picture_and_clear_of_the_axes(place):
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    ax = figure.subplots(subplot_kw={"aspect": "equal", "facecolor": "#000001"})
    ax.plot([0, 1], label="a line")
    figure.legend(loc=place, facecolor="#000002", fancybox=False)
    drawing = drawn(b64decode(stored(figure)), (1168, 550), None).decode()

    def far_and_near(colour):
        path = re.search(rf'd="([^"]*)" style="fill: {colour}', drawing)[1]
        corners = np.array(re.findall(r"[-\d.]+", path), dtype=float).reshape(-1, 2)
        return corners.max(axis=0), corners.min(axis=0)

    size = np.array(re.search(r'viewBox="0 0 (\S+) (\S+)"', drawing).groups(), dtype=float)
    (axes_end, _), (end, start) = far_and_near("#000001"), far_and_near("#000002")
    assert np.all(end < size) and 0 < max(start - axes_end) < 40


def test_a_figure_with_a_colour_bar_is_shown_whole_or_refused(figure):
    figure.colorbar(figure.axes[1].imshow([[0, 1]]), label="weight")
    assert "weight" in texts(figure)
    with pytest.raises(ValueError, match="only be shown whole"):
        texts(figure, panel=1)


def test_a_figure_that_cannot_be_stored_does_not_stop_the_book(figure):
    figure.extra = (number for number in range(3))
    assert stored(figure) is None
