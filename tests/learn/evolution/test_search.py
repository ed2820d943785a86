import json
import subprocess
import sys
import time
import zlib
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

from inducta import Bits, Evolution, InputError, Integers, Permutation, Reals, Symbols, evolve
from tests.support.outside import EXAMPLES, TENNIS

SEARCHES = [
    (Bits(30), {"selection": "roulette", "elite": 0, "crossover": "one-point"}),
    (Symbols(8, "ACGT"), {"selection": "rank"}),
    (Integers(5, -9, 9), {"selection": "truncation", "elite": 1}),
    (Reals(4, -1, 2), {}),
    (Reals(4, -1, 2), {"algorithm": "comma"}),
    (Reals(4, -1, 2), {"algorithm": "plus", "crossover": None}),
    (Permutation(9), {}),
]
EVERY = pytest.mark.parametrize(("genome", "options"), SEARCHES, ids=repr)


def rugged(candidate):
    return zlib.crc32(candidate.tobytes()) / 2**32


def run(fitness, genome, **options):
    return evolve(
        fitness, genome, **{"direction": "maximize", "population": 12, "generations": 30} | options
    )


def same(one, other):
    return np.array_equal(one.population, other.population) and one.history.equals(other.history)


@EVERY
def test_the_best_is_the_best_feasible_ever_scored(genome, options, notices):
    scored = []

    def fitness(candidate):
        scored.append(rugged(candidate))
        candidate[:] = candidate[0]
        np.random.seed(0)
        return np.nan if scored[-1] < 0.2 else scored[-1]

    result = run(fitness, genome, constraint=lambda own: rugged(own) - 0.6, **options)
    assert rugged(result.best) == result.best_fitness == max(own for own in scored if own <= 0.6)
    assert result.evaluations == len(scored) == len(set(scored))
    assert f"NaN for {sum(own < 0.2 for own in scored)} candidates" in notices[0]


@EVERY
def test_a_resumed_run_is_the_same(genome, options, tmp_path):
    options = options | {"checkpoint": tmp_path / "search.json"}
    run(rugged, genome, generations=100, max_evaluations=125, **options)
    run(rugged, genome, generations=40, **options)
    straight = run(rugged, genome, generations=100, **options | {"checkpoint": None})
    assert same(run(rugged, genome, generations=100, **options), straight)


@EVERY
def test_ask_and_tell_interleaved_is_the_same(genome, options):
    searches = [Evolution(genome, direction="maximize", population=12, **options) for _ in "ab"]
    for _ in range(31):
        for search, candidates in [(own, own.ask()) for own in searches]:
            search.tell(map(rugged, candidates))
    assert all(same(own.result, run(rugged, genome, **options)) for own in searches)


def test_an_executor_or_vectors_change_nothing():
    alone = run(np.sum, Reals(3, 0, 1))
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(2, get_context("spawn"))):
        with executor:
            assert same(run(np.sum, Reals(3, 0, 1), executor=executor), alone)
    for executor in (None, ThreadPoolExecutor(2)):
        together = run(lambda x: x.sum(1), Reals(3, 0, 1), vectorized=True, executor=executor)
        assert same(together, alone)


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
def test_a_failure_loses_nothing(failure, tmp_path):
    seen, path = [], tmp_path / "search.json"

    def fitness(candidate):
        seen.append(candidate)
        if len(seen) == 101:
            raise failure
        return len(seen) if failure is KeyboardInterrupt else rugged(candidate)

    if failure is KeyboardInterrupt:
        result = run(fitness, Bits(30), checkpoint=path)
        assert (result.stopped, result.best_fitness) == ("interrupted", 100)
        with pytest.raises(InputError, match="has changed"):
            run(rugged, Bits(30), checkpoint=path)
        return
    with pytest.raises(failure, match="The candidate was") as caught:
        run(fitness, Bits(30), checkpoint=path)
    assert np.array_equal(caught.value.candidate, seen[-1])
    assert (
        Evolution(Bits(30), direction="maximize", population=12, checkpoint=path).result.evaluations
        == 96
    )
    assert same(run(rugged, Bits(30), checkpoint=path), run(rugged, Bits(30)))


def test_a_checkpoint_of_another_search_or_a_damaged_one_is_refused(tmp_path):
    path = tmp_path / "search.json"
    run(rugged, Reals(2, 0, [1, 2]), checkpoint=path)
    whole = path.read_text()
    with pytest.raises(InputError, match="whose bounds"):
        run(rugged, Reals(2, 0, [1, 3]), checkpoint=path)
    for damaged in (whole[:-9], json.dumps(json.loads(whole) | {"history": "AAAA"}), "a,b"):
        path.write_text(damaged)
        with pytest.raises(InputError, match="not a whole"):
            run(rugged, Reals(2, 0, [1, 2]), checkpoint=path)
        assert path.read_text() == damaged


def test_each_reason_to_stop():
    def stopped(genome, fitness=np.sum, **limits):
        return run(fitness, genome, generations=None, **limits)

    assert stopped(Bits(30), stop_at=25).stopped == "fitness"
    assert stopped(Bits(30), patience=5).stopped == "stagnation"
    assert stopped(Bits(30), max_evaluations=77).evaluations == 77
    assert stopped(Bits(3), max_evaluations=77).stopped == "exhausted"
    assert stopped(Bits(30), lambda _: time.sleep(0.01) or 1, max_seconds=0.03).evaluations < 12
    assert len(run(np.sum, Bits(3)).history) == 31


def test_a_narrow_constraint_is_met_and_an_impossible_one_is_reported(notices):
    narrow = run(np.sum, Reals(5, 0, 1), constraint=lambda x: abs(x - 0.3) - 0.02, generations=200)
    assert narrow.best_fitness == pytest.approx(1.6, abs=0.01)
    impossible = run(np.sum, Bits(9), constraint=lambda x: 10 - x.sum())
    assert (impossible.best, impossible.feasible) == (None, False)
    assert "No feasible" in notices[0]
    assert "111111111, misses by 1" in str(impossible)


@pytest.mark.parametrize("algorithm", ["auto", "comma", "plus"])
def test_reals_converge(algorithm):
    options = {"direction": "minimize", "algorithm": algorithm, "generations": 300}
    result = evolve(lambda x: ((x - 1.5) ** 2).sum(1), Reals(8, -5, 5), vectorized=True, **options)
    assert result.best_fitness < 1e-6


def test_a_fresh_start_escapes_a_trap():
    def two_hills(x):
        return max(-abs(x - 0.2).sum(), 1 - 5 * abs(x - 0.8).sum())

    result = run(
        two_hills, Reals(3, 0, 1), start=np.full((12, 3), 0.2), generations=3000, stop_at=0.9
    )
    assert result.restarts
    assert result.stopped == "fitness"


def test_the_front_of_zdt1():
    def zdt1(x):
        g = 1 + 9 * x[:, 1:].mean(axis=1)
        return np.column_stack([x[:, 0], -g * (1 - np.sqrt(x[:, 0] / g))])

    directions = ["minimize", "maximize"]
    result = evolve(zdt1, Reals(10, 0, 1), direction=directions, vectorized=True, generations=200)
    first, second = result.front["objective_1"].to_numpy(), result.front["objective_2"].to_numpy()
    assert -second == pytest.approx(1 - np.sqrt(first), abs=0.03)
    assert np.diff([0, *first, 1]).max() < 0.08


def test_own_operators_and_a_start():
    options = {
        "selection": lambda scores: scores == scores.max(),
        "crossover": lambda first, second, genome, random: (first, second),
        "mutation": lambda candidates, genome, random: np.minimum(candidates + 1, 999),
    }
    result = run(np.sum, Integers(3, 0, 999), start=[[990] * 3], generations=9, **options)
    assert result.best.tolist() == [999] * 3


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: Reals(3, 2, 1), "above high"),
        (lambda: Integers(3, 0.5, 4), "whole"),
        (lambda: Symbols(3, "a"), "two different"),
        (lambda: Bits(0), "at least 1"),
        (lambda: run(np.sum, Bits(9), population=1), "at least 2"),
        (lambda: run(np.sum, Bits(9), direction="up"), "direction"),
        (lambda: run(np.sum, Bits(9), vectorized=True), "12 candidates need as many scores"),
        (lambda: run(np.sum, Bits(9), direction=["minimize"] * 2), "needs 2 scores"),
        (lambda: run(lambda _: None, Bits(9)), "must be a number"),
        (lambda: run(np.sum, Bits(9), constraint=np.any), "not True or False"),
        (lambda: run(np.sum, Permutation(9), crossover="uniform"), "does not suit"),
        (lambda: run(np.sum, Permutation(9), improve=np.zeros_like), "is not one"),
        (lambda: run(np.sum, Bits(9), start=[[0, 1]]), "9 genes each"),
        (lambda: run(np.sum, Bits(9), algorithm="plus"), "for Reals"),
        (lambda: Evolution(Bits(9), direction="minimize").tell([1]), "Call ask"),
    ],
)
def test_bad_settings(job, message):
    with pytest.raises(InputError, match=message):
        job()


def test_the_steps_are_what_happened():
    result = run(np.sum, Bits(9), crossover="one-point", population=4, generations=1, steps=True)
    step = result.steps[1]
    brood = step.broods[0]
    (first, second), cut = step.parents.genes[brood.pairs[0]], brood.cuts[0, 0]
    assert brood.before_mutation[0].tolist() == [*first[:cut], *second[cut:]]
    assert f"cut at {cut}" in str(result.steps)


def test_the_command(cli, write):
    found = json.loads(
        cli("evolve", EXAMPLES / "evolution/peptide.py", "--generations", 20, "--json").out
    )
    assert (len(found["best"]), found["feasible"], found["stopped"]) == (18, True, "generations")
    source = "import inducta\ngenome, direction = inducta.Bits(2), 'minimize'\n"
    assert "must define 'fitness'" in cli("evolve", write(source, "a.py"), status=2).err
    error = cli("evolve", write(source + "fitness = lambda x: 1 / 0", "b.py"), status=2).err
    assert "line 3: ZeroDivisionError" in error
    assert "The candidate was [" in error


@pytest.mark.parametrize(
    ("name", "arguments", "shown"),
    [
        ("icon", [], "1024 pixels are right"),
        ("face", [], "Which is nearest"),
        ("columns", [TENNIS], "%  "),
        ("knapsack", [], "Best fitness"),
        ("salesman", [], "Best fitness"),
    ],
)
def test_the_examples(name, arguments, shown):
    command = [sys.executable, EXAMPLES / f"evolution/{name}.py", *arguments]
    done = subprocess.run(command, input="2\n0\n1\n", capture_output=True, text=True, check=True)
    assert shown in done.stdout
