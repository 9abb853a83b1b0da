"""A learning curve as a picture."""

from collections.abc import Mapping
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any, Final

from discas.core.errors import ConfigurationError, unknown_name
from discas.engine.output.ledger import check_picture, save_picture
from discas.evaluation.results import Evaluation
from discas.evaluation.tables import curve_metrics, metric_name

WITHOUT_DATE: Final[dict[str, dict[str, None]]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
FOR_PUBLICATION: Final[dict[str, Any]] = {
    "savefig.dpi": 300,
    "text.parse_math": False,
    # Publishers refuse the default Type 3 fonts, and editors want text that they can edit.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "discas",
}
"""Matplotlib's settings for a picture that goes into a paper."""


def check_plot(path: Path, overwrite: bool = False) -> None:
    """Whatever would stop `plot_curve`, before the hours of training."""
    if path.suffix.lower() not in WITHOUT_DATE:
        raise ConfigurationError(unknown_name("kind of picture", path.suffix, WITHOUT_DATE), path)
    check_picture(path, overwrite)


def plot_curve(curve: Mapping[int, Evaluation], path: Path, overwrite: bool = False) -> None:
    """One panel for each metric, with a line for each system."""
    check_plot(path, overwrite)
    from matplotlib.figure import Figure

    last = curve[max(curve)]
    metrics = curve_metrics(last)
    columns = min(len(metrics), 4)
    rows = -(-len(metrics) // columns)
    figure = Figure(figsize=(max(3 * columns, 6), 2.8 * rows + 0.8), layout="constrained")
    lines = {}
    for position, metric in enumerate(metrics, 1):
        axes = figure.add_subplot(rows, columns, position)
        axes.set(title=metric_name(metric), xlabel="Documents", ylabel="F1")
        axes.grid(alpha=0.3)
        axes.locator_params("x", integer=True)
        for number, (result, marker) in enumerate(zip(last.results, cycle("os^vD"))):
            scores = {size: point.results[number].metrics for size, point in curve.items()}
            f1 = {size: own[metric].f1 for size, own in scores.items() if metric in own}
            style: dict[str, Any] = {"color": f"C{number}", "marker": marker, "markersize": 4}
            # A dollar sign would start a formula.
            [lines[result.name.replace("$", r"\$")]] = axes.plot([*f1], [*f1.values()], **style)
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", frameon=False)
    suffix = path.suffix.lower()
    picture = BytesIO()
    figure.savefig(picture, format=suffix[1:], metadata=WITHOUT_DATE[suffix])
    save_picture(path, picture.getvalue(), overwrite)
