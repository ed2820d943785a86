from itertools import combinations, product

import numpy as np
import pytest

from inducta import Bits, Integers, Permutation, Reals, Symbols, operators
from inducta.learn.evolution.crossover import CROSSOVERS
from inducta.learn.evolution.mutation import MUTATIONS
from inducta.learn.evolution.ranking import best_first

VALID = {
    Bits: lambda own, _: set(own) <= {0, 1},
    Symbols: lambda own, genome: set(own) <= set(genome.alphabet.tolist()),
    Integers: lambda own, genome: all(type(x) is int for x in own) and VALID[Reals](own, genome),
    Reals: lambda own, genome: (genome.low <= own).all() and (own <= genome.high).all(),
    Permutation: lambda own, genome: sorted(own) == list(range(genome.n)),
}


def genomes(n):
    steps = np.arange(n)
    return [
        *(Bits(n), Symbols(n, "ACGT"), Symbols(n, ["up", "down", "汉"]), Symbols(n, [0.5, 2])),
        *(Integers(n, -steps, steps**2), Reals(n, steps, steps * 1.1), Permutation(n)),
    ]


@pytest.mark.parametrize("genome", [own for n in (1, 2, 9) for own in genomes(n)], ids=repr)
def test_children_are_candidates_and_parents_are_unharmed(genome):
    random = np.random.default_rng(0)
    parents = genome.sample(200, random)
    kept, broods = parents.copy(), []
    for name in genome.crossovers:
        broods += CROSSOVERS[name](parents[:100], parents[100:], genome, random)
    for name, rate in product(genome.mutations, (None, 1)):
        broods.append(MUTATIONS[name](parents, genome, random, rate=rate))
        assert genome.n == 1 or (broods[-1] != parents).any()
    assert all(VALID[type(genome)](own, genome) for brood in broods for own in brood.tolist())
    assert np.array_equal(parents, kept)


def test_the_textbook_crossover():
    assert list(map("".join, operators.one_point("00000", "11111", points=2))) == ["00111", "11000"]
    assert "".join(operators.two_point("00000", "11111", points=(1, 3))[0]) == "01100"


def test_order_crossover_is_davis():
    random = np.random.default_rng(0)
    for a, b in combinations(range(8), 2):
        first, second = random.permutation(7).tolist(), random.permutation(7).tolist()
        rest = [own for own in second[b:] + second[:b] if own not in first[a:b]]
        expected = rest[7 - b :] + first[a:b] + rest[: 7 - b]
        assert operators.order(first, second, points=(a, b))[0].tolist() == expected


def test_simulated_binary_keeps_the_mean_and_has_debs_spread():
    first, second = operators.simulated_binary(np.zeros(100_000), np.ones(100_000), eta=2)
    spreads = np.abs(first - second)
    assert first + second == pytest.approx(1)
    assert [(spreads < 0.5).mean(), (spreads > 2).mean()] == pytest.approx([1 / 32] * 2, abs=0.002)


def test_rates():
    assert operators.flip(np.zeros((100, 1000), int), rate=0.1).mean() == pytest.approx(
        0.1, abs=0.005
    )
    assert operators.flip([0, 1], rate=1).tolist() == [1, 0]
    assert (operators.swap(np.tile(np.arange(9), (50, 1))) != np.arange(9)).sum() == 100


def test_selection_shares():
    scores = [169, 576, 64, 361]
    winners = [
        np.argmax([own if at in drawn else 0 for at, own in enumerate(scores)])
        for drawn in product(range(4), repeat=3)
    ]
    assert operators.tournament(scores, 3) == pytest.approx(np.bincount(winners) / 64)
    assert operators.roulette(scores) == pytest.approx(np.array(scores) / 1170)
    assert operators.roulette([-1, 1, np.nan, 5]) == pytest.approx([0, 0.25, 0, 0.75])
    assert operators.rank(scores) == pytest.approx([0.2, 0.4, 0.1, 0.3])
    assert operators.truncation(scores, 0.5) == pytest.approx([0, 0.5, 0, 0.5])


@pytest.mark.parametrize("seed", range(5))
def test_no_candidate_ranks_below_one_that_it_dominates(seed):
    costs = np.random.default_rng(seed).integers(5, size=(40, 3)).astype(float)
    ranked = costs[best_first(costs, np.zeros(40), 40)]
    assert not any(
        (later <= own).all() and (later < own).any()
        for at, own in enumerate(ranked)
        for later in ranked[at:]
    )
