import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from outfitter_training.evaluation import Blank, Exam, Next, ask
from outfitter_training.evaluation.figures import is_clearly_above, mean_of
from outfitter_training.shop import read_shop
from tests.support.shops import write_shop

IDS = [f"i{number}" for number in range(150)]


class Fixed:
    """Scores an item by its number, whatever the question."""

    def __init__(self, score):
        self.score = score

    def complete(self, items, candidates=None, k=None, model=None):
        listed = [{"item_id": name, "score": self.score(int(name[1:]))} for name in candidates or IDS]
        return {"items": sorted(listed, key=lambda item: -item["score"])[:k]}

    def rank(self, user_id, **fields):
        return self.complete([], **fields)


IN_ORDER = Fixed(lambda number: -number)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Ann has bought i149, of which i2 is another colour. Only i2 has more than five buyers; i14 has five."""
    catalog = [{"item_id": name, "product_id": "p" if name in ("i2", "i149") else None} for name in IDS]
    purchases = {"ann": ["i149"]} | {f"u{number}": ["i2", "i14"][: 1 + bool(number)] for number in range(6)}
    return read_shop(write_shop(tmp_path_factory.mktemp("shop"), catalog, [["i0", "i1"]], purchases))


def test_ranking_figures_by_hand(shop):
    values = ask(IN_ORDER, Exam(shop, [], [Next("ann", ["i2"]), Next("ann", ["i14"])]), "rank").values
    assert values == pytest.approx(
        {
            "auc": (146 / 148 + 134 / 148) / 2,
            "auc_cold": 134 / 148,
            "hr@10": 0.5,
            "ndcg@10": 0.25,
            **{f"hr@{cut}": 1 for cut in (20, 50, 100)},
            **{f"ndcg@{cut}": (1 / 2 + 1 / 4) / 2 for cut in (20, 50, 100)},
            "hr@10_cold": 0,
            "hr@10_new_product": 0,
            "coverage": 10 / 150,
        }
    )


def test_several_answers_are_not_each_others_negatives(shop):
    values = ask(IN_ORDER, Exam(shop, [], [Next("ann", ["i0", "i14"])]), "rank").values
    assert values["auc"] == pytest.approx((1 + 134 / 147) / 2)
    assert values["ndcg@10"] == pytest.approx(1 / (1 + 1 / math.log2(3)))
    assert values["hr@10"] == 1


def test_a_tie_counts_as_half_and_a_metric_with_no_question_is_absent(shop):
    values = ask(Fixed(lambda number: 0), Exam(shop, [], [Next("ann", ["i2"])]), "rank").values
    assert values["auc"] == 0.5
    assert not {"auc_cold", "hr@10_cold", "hr@10_new_product"} & set(values)


def test_completing_figures_by_hand(shop):
    blanks = [
        Blank(["i99"], ["i5", "i1"], "i1"),
        Blank(["i99"], ["i9", "i3"], "i9"),
        Blank(["i99"], ["i10", "i11"], "i10"),
        Blank(["i99"], ["i20", "i21"], "i20"),
    ]
    figures = ask(IN_ORDER, Exam(shop, blanks, []), "complete").figures
    found = {
        metric: (figures[metric].value, figures[metric].count) for metric in ("fitb", "recall@10", "recall@10_cold")
    }
    assert found == {"fitb": (0.75, 4), "recall@10": (0.5, 4), "recall@10_cold": (1 / 3, 3)}


def test_auc_draws_a_thousand_unbought_items_for_a_bounded_sample(tmp_path):
    ids = [f"i{number}" for number in range(1_500)]
    exam = Exam(read_shop(write_shop(tmp_path, ids, purchases={"ann": ids[:300]})), [], [Next("ann", ["i700"])] * 9)
    candidates = exam.auc_candidates(0)
    assert len(set(candidates)) == len(candidates) == 1_001
    assert "i700" in candidates
    assert not set(candidates) & set(ids[:300])
    assert candidates == exam.auc_candidates(0) != exam.auc_candidates(1)

    figures = ask(IN_ORDER, replace(exam, auc_questions=4), "rank").figures
    assert (figures["auc"].count, figures["hr@10"].count) == (4, 9)
    assert figures["auc"].value == pytest.approx(799 / 1_199, abs=0.015)


@pytest.mark.parametrize(("right", "count"), [(0, 1), (0, 30), (7, 30), (30, 30), (512, 1_500)])
def test_a_share_has_wilsons_interval(right, count):
    figure = mean_of([1] * right + [0] * (count - right))
    assert (figure.low, figure.high) == pytest.approx(stats.binomtest(right, count).proportion_ci(method="wilson"))


def test_another_mean_has_students_interval():
    marks = np.random.default_rng(0).random(25)
    figure = mean_of(marks.tolist())
    assert (figure.low, figure.high) == pytest.approx(stats.ttest_1samp(marks, 0).confidence_interval())


@pytest.mark.parametrize(("wins", "losses", "clear"), [(6, 0, True), (5, 0, False), (0, 0, False), (0, 9, False)])
def test_a_lead_is_clear_by_the_questions_on_which_two_models_differ(wins, losses, clear):
    assert is_clearly_above([1] * (50 + wins) + [0] * losses, [1] * 50 + [0] * wins + [1] * losses) == clear
