import numpy as np
import pytest

from inducta.core.arrays import descending


@pytest.mark.parametrize("seed", range(5))
def test_descending_is_a_stable_sort_even_of_values_an_ulp_apart(seed):
    values = [0.0, -0.0, np.inf, -np.inf, -1.0, -1 - 2e-16, 1.0, np.nextafter(1, 2), 5e-324, 7]
    chosen = np.random.default_rng(seed).choice(values, 10**seed)
    assert descending(chosen).tolist() == np.argsort(-chosen, kind="stable").tolist()
