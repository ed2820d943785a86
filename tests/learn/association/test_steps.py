import pytest

from inducta import association_rules, frequent_itemsets
from inducta.core.limits import MAX_STEPS
from tests.support.baskets import itemsets_of
from tests.support.outside import TEXTBOOK


@pytest.mark.parametrize("algorithm", ["auto", "apriori"])
def test_letters(either_mode, algorithm):
    found = frequent_itemsets(
        TEXTBOOK / "letters.basket", min_count=2, algorithm=algorithm, steps=True
    )
    scans = [{"".join(own.items): own.count for own in scan.candidates} for scan in found.steps]
    assert scans == [
        {"A": 2, "B": 3, "C": 3, "D": 1, "E": 3},
        {"AB": 1, "AC": 2, "AE": 1, "BC": 2, "BE": 3, "CE": 2},
        {"BCE": 2},
    ]
    assert [scan.n_frequent for scan in found.steps] == [4, 4, 1]
    assert len(found) == 9


def test_the_subset_test_names_the_rare_subset():
    found = frequent_itemsets([["A", "B"], ["A", "C"]] * 2, min_count=2, steps=True)
    (trial,) = found.steps[2].candidates
    assert (trial.items, trial.count, trial.rare_subset) == (("A", "B", "C"), None, ("B", "C"))
    assert "removed: {B, C} is not frequent" in str(found.steps)


@pytest.mark.parametrize("threshold", [{"min_count": 2}, {"min_support": "66%"}])
def test_snacks(threshold):
    file = TEXTBOOK / "snacks.basket"
    both = frozenset({"Rasbari", "Samosa"})
    singles = {frozenset({"Rasbari"}): 3, frozenset({"Samosa"}): 2}
    assert itemsets_of(frequent_itemsets(file, **threshold)) == singles | {both: 2}
    rules = association_rules(file, steps=True, **threshold)
    assert rules.to_frame().select("antecedent", "support", "confidence").rows() == [
        (["Samosa"], 2 / 3, 1),
        (["Rasbari"], 2 / 3, 2 / 3),
    ]
    assert "2/3 = 0.6667" in str(rules.steps)
    assert "2/2 = 1.0000" in str(rules.steps)


def test_long_working_is_cut_short_and_counted(compiled, data):
    rules = association_rules(data / "baskets/groceries.csv.gz", min_count=10, steps=True)
    *scans, confidences = rules.steps
    assert sum(scan.n_frequent for scan in scans) == 13_492
    assert len(scans[1].candidates) == len(confidences.rules) == MAX_STEPS
    assert f"{scans[1].n_candidates - MAX_STEPS:,} more candidates" in str(rules.steps)
