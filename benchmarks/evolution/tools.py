"""Each tool at its defaults. Where it has none, it is set up as its own manual does for the genome.

Each calls a cost on as many candidates at once as it can, and runs until the cost raises.
"""

import random as python_random
from collections.abc import Callable
from typing import Any

import numpy as np

import inducta
from benchmarks.evolution.problems import Problem

Cost = Callable[[np.ndarray], np.ndarray]
POPULATION, ENDLESS = 100, 100_000


def run_inducta(problem: Problem, cost: Cost, seed: int) -> None:
    """Ours."""
    n, low, high = problem.n, problem.low, problem.high
    genome = {
        "bits": lambda: inducta.Bits(n),
        "symbols": lambda: inducta.Symbols(n, range(int(high) + 1)),
        "integers": lambda: inducta.Integers(n, low, high),
        "reals": lambda: inducta.Reals(n, low, high),
        "permutation": lambda: inducta.Permutation(n),
    }[problem.kind]()
    inducta.evolve(
        cost, genome, direction="minimize", vectorized=True, generations=ENDLESS, seed=seed
    )


def run_pymoo(problem: Problem, cost: Cost, seed: int) -> None:
    """pymoo's GA, with the operators of its pages on binary, discrete and permutation problems."""
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem as Base
    from pymoo.operators.crossover import ox, pntx, sbx
    from pymoo.operators.mutation import bitflip, inversion, pm
    from pymoo.operators.repair.rounding import RoundingRepair
    from pymoo.operators.sampling import rnd
    from pymoo.optimize import minimize

    class Own(Base):
        def _evaluate(self, x: np.ndarray, out: dict[str, Any], *_: Any, **__: Any) -> None:
            out["F"] = cost(x).astype(float)

    whole = {"prob": 1.0, "eta": 3.0, "vtype": float, "repair": RoundingRepair()}
    discrete = rnd.IntegerRandomSampling(), sbx.SBX(**whole), pm.PM(**whole)
    operators = {
        "bits": (rnd.BinaryRandomSampling(), pntx.TwoPointCrossover(), bitflip.BitflipMutation()),
        "permutation": (
            rnd.PermutationRandomSampling(),
            ox.OrderCrossover(),
            inversion.InversionMutation(),
        ),
        "reals": (),
    }.get(problem.kind, discrete)
    algorithm = GA(**dict(zip(("sampling", "crossover", "mutation"), operators, strict=False)))
    own = Own(n_var=problem.n, n_obj=1, xl=problem.low, xu=problem.high)
    minimize(own, algorithm, ("n_gen", ENDLESS), seed=seed)


def run_pygad(problem: Problem, cost: Cost, seed: int) -> None:
    """PyGAD. A permutation is the order of random keys, since its own repair is far slower."""
    import pygad

    whole = problem.kind in ("bits", "symbols", "integers")
    space = (
        list(range(int(problem.low), int(problem.high) + 1))
        if whole
        else {"low": problem.low, "high": problem.high}
    )
    pygad.GA(
        num_generations=ENDLESS,
        num_parents_mating=POPULATION // 2,
        sol_per_pop=POPULATION,
        num_genes=problem.n,
        gene_type=int if whole else float,
        gene_space=space,
        fitness_func=lambda _, x, __: -cost(_decoded(problem, np.asarray(x))).astype(float),
        fitness_batch_size=POPULATION,
        random_seed=seed,
        suppress_warnings=True,
    ).run()


def run_deap(problem: Problem, cost: Cost, seed: int) -> None:
    """DEAP's eaSimple, with the rates and operators of its examples."""
    from deap import algorithms, base, creator, tools

    if not hasattr(creator, "Individual"):
        creator.create("Cost", base.Fitness, weights=(-1.0,))
        creator.create("Individual", list, fitness=creator.Cost)
    python_random.seed(seed)
    random, box, n = np.random.default_rng(seed), base.Toolbox(), problem.n
    box.register("select", tools.selTournament, tournsize=3)
    box.register("evaluate", lambda own: None)
    box.register(
        "map", lambda _, some: [(own,) for own in cost(np.array(some)).tolist()] if some else []
    )
    if problem.kind == "permutation":
        genes = random.random((POPULATION, n)).argsort()
        box.register("mate", tools.cxPartialyMatched)
        box.register("mutate", tools.mutShuffleIndexes, indpb=0.05)
    elif problem.kind == "reals":
        bounds = {"low": problem.low, "up": problem.high, "eta": 20.0}
        genes = random.uniform(problem.low, problem.high, (POPULATION, n))
        box.register("mate", tools.cxSimulatedBinaryBounded, **bounds)
        box.register("mutate", tools.mutPolynomialBounded, **bounds, indpb=1 / n)
    else:
        genes = random.integers(problem.low, problem.high + 1, (POPULATION, n))
        box.register("mate", tools.cxTwoPoint)
        box.register("mutate", tools.mutUniformInt, low=problem.low, up=problem.high, indpb=0.05)
        if problem.kind == "bits":
            box.register("mutate", tools.mutFlipBit, indpb=0.05)
    algorithms.eaSimple(
        list(map(creator.Individual, genes.tolist())), box, 0.5, 0.2, ENDLESS, verbose=False
    )


def run_pygmo(problem: Problem, cost: Cost, seed: int) -> None:
    """pygmo's sga, which scores one candidate at a time. A permutation is again random keys."""
    import pygmo

    class Own:
        def fitness(self, x: np.ndarray) -> np.ndarray:
            return cost(_decoded(problem, x)[None])

        def get_bounds(self) -> tuple[list[float], list[float]]:
            return [problem.low] * problem.n, [problem.high] * problem.n

        def get_nix(self) -> int:
            return problem.n * (problem.kind in ("bits", "symbols", "integers"))

    pygmo.algorithm(pygmo.sga(ENDLESS, seed=seed)).evolve(
        pygmo.population(Own(), POPULATION, seed=seed)
    )


def _decoded(problem: Problem, x: np.ndarray) -> np.ndarray:
    return x.argsort(-1) if problem.kind == "permutation" else x


TOOLS = {
    "inducta": run_inducta,
    "pymoo": run_pymoo,
    "PyGAD": run_pygad,
    "DEAP": run_deap,
    "pygmo": run_pygmo,
}
