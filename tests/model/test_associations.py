import json
import random

import polars as pl
import pytest

from inducta import InputError, association_rules, frequent_itemsets, load
from tests.support.baskets import random_baskets, sides_of


@pytest.mark.parametrize("seed", range(6))
def test_recommendations_come_from_the_surest_matching_rule(either_mode, seed):
    rules = association_rules(random_baskets(seed), min_count=2, min_confidence=0.3, max_length=3)
    confidences = list(zip(sides_of(rules), rules.to_frame()["confidence"], strict=True))
    baskets = list(map(set, {frozenset(own) for own in random_baskets(seed + 4)}))[:20]
    many = rules.recommend_many(baskets, top=3)
    for number, basket in enumerate(baskets, 1):
        best = {}
        for (left, right), confidence in confidences:
            for item in right - basket if left <= basket else ():
                best[item] = max(best.get(item, 0), confidence)
        one = rules.recommend(basket, top=3)
        assert one["confidence"].to_list() == sorted(best.values(), reverse=True)[:3]
        assert all(best[item] == confidence for item, confidence, *_ in one.rows())
        assert many.filter(pl.col("basket") == number).drop("basket").equals(one)


def test_a_basket_is_not_a_string_and_unknown_items_are_named(notices):
    rules = association_rules([["bread", "jam"]], min_count=1)
    assert rules.recommend(["bread", "jamm"])["reason"].to_list() == ["bread => jam"]
    assert "Did you mean 'jam'" in notices[0]
    with pytest.raises(InputError, match="list of items"):
        rules.recommend("bread")


def test_a_new_table_is_cut_where_the_first_was(tmp_path):
    table = pl.DataFrame({"age": range(100), "buys": ["toys"] * 50 + ["tools"] * 50})
    association_rules(table, bins=2, min_confidence=1).save(tmp_path / "rules.json")
    suggested = load(tmp_path / "rules.json").recommend_many(pl.DataFrame({"age": [3, 70, 4]}))
    assert suggested["item"].to_list() == ["buys=toys", "buys=tools", "buys=toys"]


@pytest.mark.parametrize("mine", [association_rules, frequent_itemsets])
@pytest.mark.parametrize("baskets", [random_baskets(1), [["007", "7", "汉,\n"]] * 2, [["a"]]])
def test_a_loaded_result_is_the_saved_one(tmp_path, mine, baskets):
    result = mine(baskets, min_count=2)
    result.save(tmp_path / "result.json")
    loaded = load(tmp_path / "result.json")
    assert loaded.to_frame().equals(result.to_frame())
    assert str(loaded) == str(result)


@pytest.mark.filterwarnings("error")
def test_an_edited_file_is_refused_or_safe(plain, tmp_path):
    path, chooser, refused = tmp_path / "rules.json", random.Random(0), 0
    association_rules([[1, 2, 3], [1, 2], [3]], min_count=1).save(path)
    text = path.read_text()
    for _ in range(300):
        file = json.loads(text)
        lists = [own for own in (*file.values(), *file["sets"].values()) if isinstance(own, list)]
        edited = chooser.choice(lists)
        at = chooser.randrange(len(edited))
        edited[at : at + 1] = chooser.choice([[], [0], [1], [2], [3], [-1], [99], [2**70], ["x"]])
        path.write_text(json.dumps(file))
        try:
            rules = load(path)
        except InputError:
            refused += 1
        else:
            assert rules.to_frame()["p_value"].is_between(0, 1).all()
            assert rules.recommend([1, 2])["confidence"].is_between(0, 1).all()
    assert 100 < refused < 300


def test_a_useful_pair_recommends_both_ways_round(tmp_path):
    baskets = [["tea", "cake"]] * 30 + [["tea", "jam"]] * 10 + [["egg", "jam"], ["egg", "ham"]] * 40
    assert association_rules(baskets, not_then="cake").recommend(["tea"]).is_empty()
    association_rules(baskets).save(tmp_path / "rules.json")
    rules = load(tmp_path / "rules.json")
    assert rules.recommend(["cake"]).row(0)[:2] == ("tea", 1.0)
    assert rules.recommend(["tea"]).row(0)[:2] == ("cake", 0.75)
