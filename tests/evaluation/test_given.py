import json

import pytest

from outfitter.errors import ShopError
from outfitter_training.evaluation import Blank, Next, prepare
from outfitter_training.shop import read_shop
from tests.support.shops import write_shop

IDS = list("abcdefgh")


def exam_of(folder, name, lines, catalog=IDS, most=1_000, **tables):
    (write_shop(folder, catalog, **tables) / "test").mkdir()
    content = lines if isinstance(lines, bytes) else "\n".join(map(json.dumps, lines)).encode()
    (folder / "test" / name).write_bytes(content)
    return prepare(read_shop(folder), 0, most)


def blank(items="a", candidates="bcd", answer="c"):
    return {"items": list(items), "candidates": list(candidates), "answer": answer}


def test_a_file_as_windows_saves_it_with_numbers_and_skus_for_ids(tmp_path):
    content = b'\xef\xbb\xbf{"items": [7], "candidates": ["007", "sku", "gone"], "answer": "c", "note": 1}\r\n\r\n'
    exam = exam_of(tmp_path, "blanks.jsonl", content, ["7", "007", "c"], variants=[{"sku": "sku", "item_id": "c"}])
    assert exam.blanks == [Blank(["7"], ["007", "c", "gone"], "c")]


def test_with_test_questions_nothing_is_held_out(tmp_path):
    exam = exam_of(tmp_path, "next.jsonl", [{"user_id": 1, "answers": ["c", "c"]}], purchases={"1": ["a", "b"]})
    assert (exam.jobs, exam.nexts, exam.shop.interactions.height) == (["rank"], [Next("1", ["c"])], 2)


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("blanks.jsonl", b"\n", "blanks.jsonl is empty"),
        ("blanks.jsonl", json.dumps(blank()).encode() + b'\n\n{"items": [', "line 3: Invalid JSON"),
        ("blanks.jsonl", b'{"items": ["\xe9"]}', "not UTF-8"),
        ("blanks.jsonl", [[blank()]], "line 1: .*JSON object with items, candidates, answer"),
        ("blanks.jsonl", [blank(), {"items": ["a"], "answer": "b"}], "line 2: candidates: Field required"),
        ("blanks.jsonl", [blank(items="")], "line 1: items: "),
        ("blanks.jsonl", [blank(items="a" * 101)], "line 1: items: .*at most 100"),
        ("blanks.jsonl", [blank(answer="e")], "line 1: the answer 'e' is not among the candidates"),
        ("blanks.jsonl", [blank(items="ac")], "line 1: the answer 'c' is among the items"),
        ("blanks.jsonl", [blank(candidates="xy", answer="x")], "catalog lacks, such as 'x'"),
        ("next.jsonl", [{"user_id": "ann", "answers": "a"}], "next.jsonl, line 1: answers: "),
        ("next.jsonl", [{"user_id": None, "answers": ["a"]}], "line 1: user_id: "),
        ("blanks.json", [blank()], "neither test/blanks.jsonl nor test/next.jsonl"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_field(tmp_path, name, lines, message):
    with pytest.raises(ShopError, match=message):
        exam_of(tmp_path, name, lines)


def test_a_fair_order_of_candidates_is_kept(tmp_path):
    exam = exam_of(tmp_path, "blanks.jsonl", [blank(answer=answer) for answer in "bcd" * 20])
    assert all(question.candidates == list("bcd") for question in exam.blanks)


@pytest.mark.parametrize("answers", ["b", "e", "bc", "bbcdee"], ids=["first", "last", "early", "at the ends"])
def test_an_order_that_gives_the_answer_away_is_shuffled(tmp_path, answers):
    exam = exam_of(tmp_path, "blanks.jsonl", [blank("a", "bcde", answer) for answer in (answers * 900)[:900]])
    first = [question.candidates[0] == question.answer for question in exam.blanks]
    assert sum(first) / len(first) == pytest.approx(0.25, abs=0.045)
    assert any("shuffled" in note for note in exam.notes)


def test_questions_that_bend_the_figures_are_counted(tmp_path):
    catalog = [{"item_id": name, "in_stock": name != "d"} for name in IDS]
    lines = [blank(), blank(answer="d"), blank(answer="b"), blank(candidates="bx", answer="x")]
    exam = exam_of(tmp_path, "blanks.jsonl", lines, catalog, outfits=[["c", "a"]])
    assert exam.notes == (
        "Questions from test/blanks.jsonl: 3, and 1 left out as the catalog lacks the answer.",
        "Test outfits that are in the training outfits too, which flatters every model: 1.",
        "Questions with a sold-out answer, which no model may give: 1.",
    )


def test_a_long_file_is_sampled(tmp_path):
    exam = exam_of(tmp_path, "next.jsonl", [{"user_id": user, "answers": ["a"]} for user in range(50)], most=10)
    users = [int(question.user_id) for question in exam.nexts]
    assert len(set(users)) == 10
    assert max(users) > 25
