"""The figures as plain text."""

from outfitter_training.evaluation.asking import COVERAGE
from outfitter_training.evaluation.figures import Figure
from outfitter_training.evaluation.trial import Evaluation


def as_text(evaluation: Evaluation) -> str:
    """A table for each job: a row for each metric and a column for each model."""
    blocks = []
    for job, results in evaluation.results.items():
        if not results:
            continue
        rows = [[job.title(), "questions", *results]]
        for metric, first in next(iter(results.values())).figures.items():
            cells = [_cell(metric, result.figures[metric]) for result in results.values()]
            rows.append([metric, f"{first.count:,}", *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        blocks.append("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    return "\n\n".join([*blocks, "\n".join(["95% intervals are in brackets.", *evaluation.notes])])


def _cell(metric: str, figure: Figure) -> str:
    return f"{figure.value:.3f}" + ("" if metric == COVERAGE else f" ({figure.low:.3f}-{figure.high:.3f})")
