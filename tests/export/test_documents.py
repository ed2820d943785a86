"""Worked solutions, as a Markdown parser and LaTeX read them."""

import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

import inducta
from inducta.export.blocks import Box, Code, Formulas, Grid, Heading, Lines, Link, Picture
from tests.support.outside import TENNIS, TEXTBOOK, missing
from tests.support.tables import random_table

HOSTILE = [
    *(r"\input{x}", "100% & #1", "a_b^c ~d~", "$x$", "[a](b)", "*a* **b**", "```", "a|b", "汉字 é"),
    *("<b>x</b>", "&amp;", "- a", "1. a", "> a", "---", "=", "http://a.b", "x]", "{", '"', "a\\"),
]


def hostile_steps():
    blocks = []
    for text in HOSTILE:
        blocks += [Heading(text), Lines([text, text]), Code(text), Formulas([(text, "1/2")])]
        blocks.append(Grid([text, text], [[text, text]] * 2, struck={0}))
        blocks.append(Picture(text, [Box([text]), Box([text])], [Link(0, 1, text)]))
    return inducta.Steps((), lambda: blocks)


def test_markdown_has_each_formula_with_its_numbers(notices):
    text = inducta.learn_tree(TENNIS, algorithm="id3", steps=True).steps.to_markdown()
    assert "Entropy = −5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.9403" in text
    assert "| Outlook = Sunny | 3 | 2 | 0.9710 |" in text
    assert 'n0 ---|"Overcast"| n1' in text


def test_markdown_keeps_text_as_text():
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(hostile_steps().to_markdown())
    parts = [own for token in tokens[3:] for own in token.children or ()]
    assert {own.type for own in parts} == {"text", "hardbreak", "s_open", "s_close"}
    expected = [own for text in HOSTILE for own in [*[text] * 3, f"{text} = 1/2", *[text] * 7]]
    assert [own.content for own in parts if own.content] == expected
    assert [own.content.strip() for own in tokens if own.info == "text"] == HOSTILE


def test_latex_compiles(tmp_path, notices):
    if not shutil.which("pdflatex"):
        missing("LaTeX is not installed")
    xor, wide = TEXTBOOK / "xor.csv", random_table(0, 60, 4, categories=40)
    results = [
        inducta.learn_tree(TENNIS, algorithm="c45", steps=True),
        inducta.learn_tree(wide, algorithm="id3", criterion="gini", max_depth=1, steps=True),
        inducta.learn_network(xor, algorithm="classic", epochs=1, steps=True),
        inducta.learn_concept(TEXTBOOK / "enjoy-sport.csv", steps=True),
        inducta.generalize(TEXTBOOK / "cup.pl", "cup(obj1)", steps=True),
    ]
    every = [hostile_steps(), *(own.steps for own in results)]
    text = inducta.Steps((), lambda: [own for steps in every for own in steps.blocks()]).to_latex()
    assert r"\formula{Entropy}{-\frac{5}{14} \log_2 \frac{5}{14} - \frac{9}{14}" in text
    (tmp_path / "all.tex").write_text(text, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert ran.returncode == 0, ran.stdout[-2000:]
    assert "Overfull" not in ran.stdout


@pytest.mark.parametrize("form", ["to_markdown", "to_latex"])
def test_long_working_says_how_much_was_left_out(form, compiled):
    tree = inducta.learn_tree(random_table(0, 900), "y", algorithm="cart", prune="none", steps=True)
    assert f"{tree.n_nodes - 200} more steps were left out" in getattr(tree.steps, form)()
