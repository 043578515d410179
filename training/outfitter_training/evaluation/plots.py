"""The report's plots, each as an SVG document."""

from collections import Counter
from io import BytesIO
from typing import Final

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from outfitter_training.evaluation.asking import CUTS, Result

_WIDTH: Final = 10.5
_GREY: Final = "#8a8a8a"
_COLOURS: Final = [colormaps["tab20"](place) for place in (*range(0, 14, 2), 16, 18, *range(1, 14, 2), 17, 19)]


def bars(results: dict[str, Result], titles: dict[str, str], chance: dict[str, float]) -> bytes:
    """A panel for each metric in `titles`: a bar for each model, with its interval."""
    canvas = Canvas((_WIDTH, 0.9 + 0.34 * len(results)), layout="constrained")
    panels = canvas.subplots(1, len(titles), sharey=True, squeeze=False)[0]
    for axes, (metric, title) in zip(panels, titles.items(), strict=True):
        figures = [result.figures[metric] for result in results.values()]
        reach = np.array([(figure.value - figure.low, figure.high - figure.value) for figure in figures]).T
        values = [figure.value for figure in figures]
        drawn = axes.barh(list(results), values, 0.62, xerr=reach, color=_colours(results), error_kw={"lw": 1})
        axes.bar_label(drawn, fmt="{:.1%}", padding=4, fontsize=9)
        if metric in chance:
            axes.axvline(chance[metric], color="black", linestyle=":", linewidth=1)
        axes.set_xlim(0, max(1.2 * max(figure.high for figure in figures), 0.05))
        axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1, axes.get_xlim()[1])])
        axes.xaxis.set_major_formatter(_percent)
        _tidy(axes, title)
    panels[0].invert_yaxis()
    return _svg(canvas)


def curves(results: dict[str, Result]) -> bytes:
    """How the top tens spread over the catalog and, for ranking, how the hit rate grows with the list."""
    ranking = next(iter(results.values())).job == "rank"
    canvas = Canvas((_WIDTH, 3.3), layout="constrained")
    spread, *others = canvas.subplots(1, 1 + ranking, squeeze=False)[0]
    for (name, result), colour in zip(results.items(), _colours(results), strict=True):
        shown = sorted(Counter(item for page in result.pages for item in page).values(), reverse=True)
        spread.plot(np.arange(1, len(shown) + 1), np.cumsum(shown) / sum(shown), color=colour, label=name)
        for axes in others:
            axes.plot(CUTS, [result.values[f"hr@{cut}"] for cut in CUTS], color=colour, marker="o", markersize=4)
    spread.set(xscale="log", xlabel="Items, most often shown first", xlim=(1, max(result.items_on_sale, 2)))
    spread.xaxis.set_major_formatter("{x:,.0f}")
    _tidy(spread, "Share of all top-ten places that they fill")
    for axes in others:
        axes.set(xticks=CUTS, xlabel="Length of the list")
        _tidy(axes, "The next item is in the list")
    for axes in (spread, *others):
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(_percent)
    canvas.legend(loc="outside right upper", frameon=False, fontsize=9)
    return _svg(canvas)


def _colours(results: dict[str, Result]) -> list[tuple[float, ...] | str]:
    others = iter(_COLOURS * 2)
    return [_GREY if name == "popular" else next(others) for name in results]


def _percent(share: float, place: int) -> str:
    return f"{100 * share:g}%"


def _tidy(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9)


def _svg(canvas: Canvas) -> bytes:
    document = BytesIO()
    canvas.savefig(document, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return document.getvalue()
