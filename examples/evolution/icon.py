"""Evolve a 32 × 32 icon from noise: a ring, judged by how many of its pixels are right."""

import numpy as np

import inducta

radius = np.hypot(*np.mgrid[-15.5:16, -15.5:16])
ring = ((radius > 9) & (radius < 14)).ravel()

result = inducta.evolve(
    lambda icons: (icons == ring).sum(axis=1),
    inducta.Bits(32 * 32),
    direction="maximize",
    vectorized=True,
    stop_at=32 * 32,
)
for line in result.best.reshape(32, 32):
    print("".join("##" if pixel else "  " for pixel in line))
print(f"{result.best_fitness:.0f} pixels are right, after {result.evaluations:,} evaluations.")
