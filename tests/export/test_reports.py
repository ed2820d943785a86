"""Reports, driven in a real browser."""

import math
import os
import shutil
from datetime import datetime

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import sync_playwright

import inducta
from inducta.export.outcomes import answer_texts
from inducta.export.wording import value_text
from tests.support.hostile import LEARNERS, at_thresholds, hostile_tables
from tests.support.outside import EXAMPLES, TENNIS, TEXTBOOK, missing
from tests.support.tables import chain, random_table

ATTACK = "</script><img src=x onerror=alert(1)>\"'&amp;{{7*7}}$x$汉字"
TYPE_A_ROW = """values => {
    const form = document.querySelector("#explorer form");
    [...form.elements].forEach((field, at) => {
        if (field.tagName === "INPUT") field.value = values[at];
        else {
            const found = [...field.options].findIndex((own) => own.textContent === values[at]);
            field.selectedIndex = found < 0 ? field.length - 1 : found;
        }
    });
    form.dispatchEvent(new Event("input"));
    const lit = [...document.querySelectorAll(".lit")].at(-1);
    return [document.querySelector("#verdict b").textContent, lit.querySelector("b").textContent];
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        missing("Chromium is not installed")
    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to start as root, as in a container.
        yield playwright.chromium.launch(executable_path=chromium, chromium_sandbox=os.getuid() > 0)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


@pytest.fixture
def show(browser, path):
    """Opens a result's report. Any error, dialog or request fails the test."""
    page, faults = browser.new_page(viewport={"width": 375, "height": 700}), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(str(fault)))
    page.on("request", lambda own: own.url == path.as_uri() or faults.append(own.url))

    def show(result=None):
        if result is not None:
            result.report(path)
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        return page

    yield show
    page.close()
    assert not faults


def headings(page):
    return page.locator("h2").all_inner_texts()


@pytest.mark.parametrize(
    ("command", "answer", "heading"),
    [
        (["tree", TENNIS, "--algorithm", "c45"], "A tree of 5 leaves", "Accuracy against size"),
        (["rules", TENNIS, "--max-rules", "2"], "always answering Yes is right 64.3%", "Accuracy"),
        (["concept", TEXTBOOK / "enjoy-sport.csv"], "6 hypotheses remain", "The version space"),
        (["ebl", TEXTBOOK / "cup.pl", "--goal", "cup(obj1)"], "1 rule", "The proof of cup(obj1)"),
        (["perceptron", TEXTBOOK / "and.csv", "--algorithm", "classic"], "Converged", "Training"),
        (["network", TENNIS, "--epochs", "3", "--hidden", "9"], "A network of", "Confusion matrix"),
        (["itemsets", TEXTBOOK / "letters.basket", "--min-count", "2"], "B, E, in 3", "By length"),
        (["associate", TEXTBOOK / "letters.basket", "--min-count", "2"], "14 rules", "The rules"),
        (
            ["evolve", EXAMPLES / "evolution/peptide.py", "--generations", "3"],
            "Best",
            "The search",
        ),
    ],
    ids=lambda own: own[0] if isinstance(own, list) else "",
)
def test_each_command_reports_and_writes_its_working(cli, show, path, command, answer, heading):
    cli(*command, "--report", path, "--output", solution := path.with_suffix(".md"))
    page = show()
    assert answer in page.inner_text("#answer")
    assert heading in headings(page)
    assert "The working" not in headings(page)
    assert solution.read_text().count("\n## ") > 1
    cli(*command, "--report", path, "--steps")
    assert "The working" in headings(show())


def test_compare_and_evaluate_report_too(cli, show, path, tmp_path):
    cli("compare", TENNIS, "--learners", "id3,baseline", "--report", path)
    assert "id3 has the highest accuracy" in show().inner_text("#answer")
    cli("tree", TENNIS, "--algorithm", "id3", "--save", model := tmp_path / "model.json")
    cli("evaluate", model, TENNIS, "--report", path)
    assert "right 100% of the time" in show().inner_text("#answer")


def typed(value, attribute):
    """What a reader would enter."""
    if value is None or value != value or value in ("", "?"):
        return "" if attribute.ordered else "(blank)"
    if not attribute.ordered:
        return value_text(value.strip(" ") if attribute.holds_text and attribute.trimmed else value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds")
    return str(value)


def can_be_typed(value):
    too_fine = isinstance(value, datetime) and value.microsecond % 1000
    return not (too_fine or value in (math.inf, -math.inf))


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 14, 15, 21, 22])
def test_the_form_gives_the_answer_of_predict(show, seed, notices):
    taught, new, options = hostile_tables(seed)
    model = list(LEARNERS.values())[seed % len(LEARNERS)](taught, "y", **options)
    attributes = [model.model.attributes[at] for at in model.model.used_columns]
    page, rows = show(model), at_thresholds(model, new[:40])
    answers, tried = answer_texts(model.model), 0
    for row, outcome in zip(rows.select(model.columns).rows(), model.outcomes(rows), strict=True):
        if all(map(can_be_typed, row)):
            tried += 1
            shown = page.evaluate(TYPE_A_ROW, list(map(typed, row, attributes)))
            assert shown == [answers[outcome]] * 2, row
    assert tried


def test_the_tree_the_form_and_the_steps_work_by_keyboard(show, notices):
    page = show(inducta.learn_tree(TENNIS, algorithm="id3", steps=True))
    assert page.locator("#notices li").all_inner_texts() == notices
    page.keyboard.press("Tab")
    page.keyboard.type("Sun")
    page.keyboard.press("Tab")
    page.keyboard.type("Nor")
    assert page.inner_text("#verdict").startswith("Yes (2 rows")
    assert page.locator(".lit").count() == 3

    rain = page.get_by_role("button", name="Outlook = Rain")
    rain.press("Enter")
    assert page.locator(".node:visible").count() == 6
    page.keyboard.press("Space")
    assert page.locator(".node:visible").count() == 8

    def state():
        drawn = page.locator("#working .box:not(.unborn)").count()
        return page.locator("#working section:visible h3").all_inner_texts(), drawn

    assert state() == (["At the root"], 4)
    page.get_by_role("button", name="Next").press("Enter")
    page.keyboard.press("ArrowRight")
    assert state() == (["At Outlook = Rain"], 6)
    page.get_by_role("slider", name="Step").press("End")
    assert state() == (["At Outlook = Sunny and Humidity = Normal"], 8)
    page.get_by_label("Show all").press("Space")
    assert len(state()[0]) == 8


def test_the_boundary_moves_with_the_epoch(show, notices):
    page = show(inducta.learn_perceptron(TEXTBOOK / "and.csv", algorithm="classic"))

    def frame():
        (image,) = page.locator("[id^=frame-]:visible").all()
        return page.inner_text(".frames output"), image.get_attribute("xlink:href")

    last = frame()
    page.locator(".frames input").press("Home")
    assert (last[0], frame()[0]) == ("the final weights", "after epoch 1")
    assert frame()[1] != last[1]


def test_apriori_strikes_out_what_it_prunes(cli, show, path, write):
    baskets = write("a,b\na,b\na,c\na,c\n", "few.basket")
    cli("itemsets", baskets, "--min-count", 2, "--algorithm", "apriori", "--report", path)
    assert show().locator("s").all_text_contents() == ["{a, b, c}"]


def test_ten_thousand_rules_sort_and_filter_in_a_small_file(show, path):
    names = np.array([f"A LONG DESCRIPTION OF PRODUCT NUMBER {at}" for at in range(13)])
    baskets = [names[own].tolist() for own in np.random.default_rng(0).random((300, 13)) < 0.7]
    rules = inducta.association_rules(baskets, min_count=60, min_confidence=0.3)
    page, frame = show(rules), rules.to_frame()[:10_000]
    assert len(rules) > 10_000
    assert path.stat().st_size < 5e6
    assert page.inner_text("#listing output") == "Showing 30 of 10,000"

    page.get_by_label("Filter by item").press_sequentially(names[1].lower())
    page.get_by_label("Side").select_option("1")
    frame = frame.filter(pl.col("consequent").list.contains(str(names[1])))
    assert page.inner_text("#listing output").endswith(f" of {len(frame):,}")
    for count in (frame["count"].max(), frame["count"].min()):
        page.get_by_role("button", name="count").press("Enter")
        assert page.locator("#listing td").nth(2).inner_text() == str(count)


@pytest.mark.parametrize("table", [random_table(0, 4000, 4), chain(1500)], ids=["bushy", "chain"])
def test_a_large_tree_starts_folded_in_a_small_file(show, path, table, compiled):
    tree = inducta.learn_tree(table, "y", algorithm="cart", prune="none")
    page = show(tree)
    assert tree.n_leaves > 1000
    assert path.stat().st_size < 5e6
    assert page.locator(".node").count() < 40
    page.get_by_role("button", name="Unfold all").press("Enter")
    assert page.locator(".node:not([hidden])").count() == tree.n_nodes


def hostile_results():
    words = pl.DataFrame({ATTACK: [ATTACK, "b"] * 4, f"y{ATTACK}": [f"1{ATTACK}", "0"] * 4})
    numbers = pl.DataFrame({ATTACK: [0, 1, 2, 3], "b": [1, 0, 1, 0], "y": [ATTACK] * 2 + ["a"] * 2})
    atom = "'" + ATTACK.replace("'", "''") + "'"
    yield inducta.learn_tree(words, algorithm="id3", steps=True)
    yield inducta.learn_rules(words, algorithm="post-prune", steps=True)
    yield inducta.learn_concept(words, positive=f"1{ATTACK}", steps=True)
    yield inducta.learn_perceptron(numbers, algorithm="classic", steps=True)
    yield inducta.association_rules([[ATTACK, "b"]] * 2 + [["c"]], min_count=1, steps=True)
    yield inducta.generalize(f"p(X) :- q(X).\nq({atom}).", f"p({atom})", steps=True)
    genome = inducta.Symbols(2, [ATTACK, "b"])
    yield inducta.evolve(len, genome, direction="maximize", population=2, generations=1, steps=True)


def test_names_stay_text_in_reports_and_notebooks(show, path, notices):
    for result in hostile_results():
        page = show(result)
        assert "</script><img src=x onerror=alert(1)>" in page.text_content("main")
        assert not page.locator("img").count()
        for shown in (result, result.steps):
            assert len(repr(shown)) < 200
            path.write_text(
                f"<meta charset=utf-8><body style='overflow:clip'>{shown._repr_html_()}"
            )
            page.goto(path.as_uri())
            assert page.locator("table, svg, pre").count()
            assert not page.locator("img, script").count()


def test_only_steps_bring_training_rows_into_a_report(cli, path, write):
    rows = "".join(f"Renée Secrète {at},{at}.03125,{at % 3},{at > 9}\n" for at in range(20))
    table = write(f"name,x,z,y\n{rows}".encode("cp1252"))
    for command in (["tree"], ["rules"], ["concept"], ["perceptron", "--algorithm", "classic"]):
        cli(*command, table, "--report", path)
        assert "Secr" not in path.read_text()
        assert ".03125" not in path.read_text()
        assert "PathCollection" not in path.read_text()  # a chart's points
    cli(*command, table, "--report", path, "--steps")
    assert "Renée Secrète 3" in path.read_text()
    assert "PathCollection" in path.read_text()


def test_accuracy_is_marked_as_flattering_unless_an_evaluation_is_given(show, path, notices):
    table = random_table(1, 200).with_columns(y=pl.col("many").fill_null(0) + np.arange(200) % 3)
    tree = inducta.learn_tree(table, "y", max_leaves=4)
    rmse = inducta.evaluate(tree, table).rmse
    assert f"is {rmse:.4g} on its own training rows" in show(tree).inner_text("#answer")
    tree.report(path, inducta.cross_validate(inducta.learn_tree, table, "y", max_leaves=4))
    assert "5-fold" in show().inner_text("#answer")


def test_results_with_nothing_in_them_have_reports(show, notices):
    nothing = {"direction": "maximize", "generations": 1}
    for result, answer in [
        (inducta.learn_tree(pl.DataFrame({"x": [1], "y": ["a"]})), "1 leaf"),
        (inducta.learn_rules(pl.DataFrame({"x": [1], "y": ["a"]})), "0 rules"),
        (inducta.learn_concept(TENNIS), "No conjunction fits"),
        (inducta.frequent_itemsets([["a"], ["b"]], min_count=2), "0 frequent"),
        (inducta.association_rules([["a"], ["b"]]), "0 useful"),
        (inducta.evolve(sum, inducta.Bits(8), constraint=len, **nothing), "No feasible"),
    ]:
        assert answer in show(result).inner_text("#answer")
        assert result._repr_html_()


def test_a_report_never_replaces_an_input(cli, write):
    table = write(TENNIS.read_bytes(), "table.html")
    assert "also an input" in cli("tree", table, "--report", table, status=2).err
    assert ".html" in cli("tree", table, "--report", "report.pdf", status=2).err
