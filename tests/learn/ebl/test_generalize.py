import json
import random
import re
import shutil
import subprocess

import pytest

from inducta import InputError, LimitError, generalize
from tests.support.outside import EXAMPLES, TEXTBOOK, missing


def shape(clause):
    """A clause, up to layout and the names of its variables."""
    names = {}
    named = re.sub(
        r"\b[A-Z_]\w*", lambda own: f"V{names.setdefault(own[0], len(names))}", str(clause)
    )
    return "".join(named.split())


@pytest.fixture
def swipl(tmp_path):
    if not shutil.which("swipl"):
        missing("SWI-Prolog is not installed")

    def run(program, query):
        (tmp_path / "judged.pl").write_text(
            f":- encoding(utf8).\n:- style_check(-singleton).\n{program}\nmain :- {query}.\n",
            "utf-8",
        )
        command = ["swipl", "-q", "-g", "main", "-t", "halt", tmp_path / "judged.pl"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def test_the_textbook_examples():
    cup = generalize((TEXTBOOK / "cup.pl").read_text(), goal="cup(obj1)", steps=True)
    assert shape(cup) == shape(
        "cup(X) :- light(X), part_of(X, H), handle(H), part_of(X, B), bottom(B), flat(B),"
        "part_of(X, C), concavity(C), points_up(C)."
    )
    assert cup.unused_facts == ["color(obj1, red)"]
    assert re.search(r"\|  \|  handle\(h1\) +\|  \|  handle\(H\)", str(cup.steps))
    assert "X = obj1, H = h1" in str(cup.steps)
    stack = generalize(TEXTBOOK / "safe-to-stack.pl", "safe_to_stack(obj1, obj2)")
    assert shape(stack) == shape(
        "safe_to_stack(X, Y) :- volume(X, V), density(X, D), W is V * D, type(Y, endtable), W < 5."
    )
    coarse = generalize(
        TEXTBOOK / "cup.pl", "cup(obj1)", operational=["liftable", "stable/1", "open_vessel"]
    )
    assert str(coarse) == "cup(X) :- liftable(X), stable(X), open_vessel(X)."


def random_theory(chooser):
    """Layers of rules over facts, in which each predicate's last argument names the clause used."""
    things, lines = "abcde", []
    lines += [
        f"e({x}, {y})." for x in things for y in things if chooser.random() < 0.35 or x + y == "ab"
    ]
    lines += [f"size({x}, {chooser.randint(-3, 6)})." for x in things]
    for layer in range(3):
        for number in range(2):
            goals, shapes = [], []
            for at in range(chooser.randint(1, 2)):
                x, y = chooser.choice(["XZ", "ZY", "XY", "YX", "Xa", "XX"])
                if layer and chooser.random() < 0.8:
                    shapes.append(f"S{at}")
                    goals.append(f"p{chooser.randrange(layer)}({x}, {y}, S{at})")
                else:
                    goals.append(f"e({x}, {y})")
            extra = [
                "size(X, N), N mod 2 =:= 0",
                "size(Y, N), M is -N // 2 + 1, M > 0",
                "\\+ e(Y, X)",
                "\\+ e(X, Z)",
                "X \\== Y",
            ]
            goals.insert(chooser.randint(0, len(goals)), chooser.choice([*extra, "true"]))
            head = f"p{layer}(X, Y, c{number}({', '.join(['x', *shapes])}))"
            lines.append(f"{head} :- size(X, _), size(Y, _), {', '.join(goals)}.")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(40))
def test_swi_prolog_agrees_on_random_theories(swipl, seed):
    theory = random_theory(random.Random(seed))
    pairs = "size(X, _), size(Y, _)"
    provable = swipl(
        theory, f"forall(({pairs}, once(p2(X, Y, _))), format('~w, ~w~n', [X, Y]))"
    ).splitlines()
    for pair in ("a, b", "c, c", "e, d", *provable[:3]):
        if pair not in provable:
            with pytest.raises(InputError, match="Cannot prove"):
                generalize(theory, f"p2({pair}, S)")
            continue
        rule = str(generalize(theory, f"p2({pair}, S)")).replace("p2(", "learned(", 1)
        same = f"forall(({pairs}), (p2(X, Y, S) -> learned(X, Y, S) ; \\+ learned(X, Y, _)))"
        assert swipl(f"{theory}\n{rule}", f"once(p2({pair}, S)), {same}, write(same)") == "same"


def test_a_later_clause_does_not_narrow_a_negation():
    theory = "q(X) :- item(X), \\+ p(X, Y), r(Y). r(a) :- ok. ok. item(i). p(j, b)."
    assert str(generalize(theory, "q(i)")) == "q(X) :- item(X), \\+ p(X, _), ok."


@pytest.mark.parametrize(
    "term",
    [
        "'New York'",
        "'it''s\\n'",
        "[1, 2.5e-7, -3|T]",
        "[]",
        "1 - (2 - 3) - -4",
        "-(1) + - 2",
        "(a, b)",
        "2 ** -1",
        "f(mod, 'X', été)",
        "0'a + 0x1F",
        "(-2) ^ 2 ^ 3",
        "'汉'(7 mod (2))",
        "(is) = 1.0e22",
        "\\+ a",
        "- a",
    ],
)
def test_terms_are_read_and_written_as_swi_prolog_does(swipl, term):
    rule = generalize(f"/* a\ncomment */ p(({term})) :- q. % another\nq.", "p(X)")
    assert swipl(f"{rule}\nq.", f"p(X), (X =@= ({term}) -> write(same) ; writeq(X))") == "same"


@pytest.mark.parametrize(
    "expression",
    [
        "7 / 2",
        "6 / 2",
        "-7 // 2",
        "-7 mod 2",
        "-7 rem 2",
        "2 ** 10",
        "2 ** -1",
        "round(-2.5)",
        "max(1, 2.0) * abs(-3)",
    ],
)
def test_arithmetic_is_that_of_swi_prolog(swipl, expression):
    value = swipl("", f"X is {expression}, write(X)")
    assert len(generalize(f"p(Y) :- X is {expression}, X == Y.", f"p({value})")) == 1


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("p :- q,\n  !.", "Line 2, column 3 .* a cut"),
        ("p :- (q ; r).", "Line 1, column 9 .* a disjunction"),
        ("p :- q, write(x).", "Line 1, column 9 .* write/1"),
        ("p :- \\+ (q, shell(ls)).", "column 13 .* shell/1"),
        (":- initialization(main).", "Line 1, column 4"),
        ('p :- q("text").', "column 8 .* a string"),
        ("p :- X.", "column 6 .* a variable"),
        ("p :- q", "full stop"),
        ("1 < 2.", "cannot be defined"),
        ("p :- X is Y + 1.", "Y has no value"),
        ("p :- X is 1 / 0.", "division"),
        ("p :- X = f(X).", "holds itself"),
        (
            "p :- q(1), r. q(X) :- s(X, a).\ns(1, b).",
            r"deepest subgoal that failed is s\(1, a\) \(line 1",
        ),
        ("pp :- q.", "Did you mean 'pp/0'"),
    ],
)
def test_what_cannot_be_done_is_named_with_its_place(program, message):
    with pytest.raises(InputError, match=message):
        generalize(program, "p")


@pytest.mark.parametrize(
    "program",
    [
        "p(X) :- p(X), q.",
        "p(X) :- Y is X * X + 2, p(Y).",
        "p(X) :- n(A), n(B), n(C), n(D), n(E), fail." + " n(1)." * 30,
    ],
)
def test_runaway_search_ends(program):
    with pytest.raises(LimitError):
        generalize(program, "p(1)", max_inferences=100_000)


def test_a_proof_ten_thousand_steps_deep():
    facts = "".join(f"next({at}, {at + 1}).\n" for at in range(10_000))
    theory = (
        ":- dynamic next/2.\npath(X, Y) :- next(X, Y).\npath(X, Z) :- next(X, Y), path(Y, Z).\n"
    )
    rule = generalize([theory, facts], "path(0, 10000)", steps=True)
    assert str(rule).count("next(") == 10_000
    assert rule.inferences[0] < 40_000
    assert "left out" in str(rule.steps)
    items = ", ".join("a" * 10_000)
    counted = generalize("len([], z) :- true. len([_|T], s(N)) :- len(T, N).", f"len([{items}], N)")
    assert str(counted).count("s(") == 10_000


def test_several_goals(cli, swipl, tmp_path):
    goals = [
        part for name in ("ana", "ben", "cho", "dan") for part in ("--goal", f"eligible({name})")
    ]
    out, err = cli(
        "ebl", EXAMPLES / "eligibility.pl", *goals, "--output", tmp_path / "rules.pl", "--json"
    )
    record = json.loads(out)
    assert (record["size"], record["unused_facts"]) == (2, ["owns(ana, car)"])
    assert "Cannot prove eligible(dan)" in err
    rules = (tmp_path / "rules.pl").read_text().replace("eligible(", "learned(")
    policy = ":- style_check(-discontiguous).\n" + (EXAMPLES / "eligibility.pl").read_text()
    assert swipl(policy + rules, "forall(learned(P), write(P))") == "anachoben"


def test_a_subsumed_rule_is_dropped():
    theory = "p(X) :- a(X), b(X). p(X) :- a(X). a(1). a(2). b(1)."
    for goals in (["p(1)", "p(2)"], ["p(2)", "p(1)"]):
        assert generalize(theory, goals).rules == ["p(X) :- a(X)."]
