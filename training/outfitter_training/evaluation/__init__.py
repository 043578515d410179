"""Measures models in three steps: `prepare` makes an exam, `ask` puts it to anything that answers, `Result.figures`
sums the marks up. `evaluate` trains and does the last two.
"""

from outfitter_training.evaluation.asking import Answerer, Result, ask
from outfitter_training.evaluation.exam import Blank, Exam, Next
from outfitter_training.evaluation.figures import Figure
from outfitter_training.evaluation.trial import Evaluation, evaluate, prepare, trained_on

__all__ = [
    "Answerer", "Blank", "Evaluation", "Exam", "Figure", "Next", "Result", "ask", "evaluate", "prepare", "trained_on",
]  # fmt: skip
