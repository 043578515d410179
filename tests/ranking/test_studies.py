from benchmarks import studies


def test_with_few_items_the_served_top_ten_is_the_exact_one(demo_shop, capsys):
    studies.main([str(demo_shop), "serving", "--questions", "30"])
    trained, folded = (line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[2:4])
    assert (trained[0], folded[0]) == ("trained shopper", "history folded in")
    assert float(trained[-1]) == 1
    assert float(folded[1]) > 0.6
