"""A string over the 20 amino acids that winds into a helix with one oily side.

Run it with: inducta evolve peptide.py
"""

import numpy as np

import inducta

# Kyte and Doolittle's hydropathy of each.
HYDROPATHY = dict(
    zip(
        "ARNDCQEGHILKMFPSTWYV",
        np.array(
            [
                18,
                -45,
                -35,
                -35,
                25,
                -35,
                -35,
                -4,
                -32,
                45,
                38,
                -39,
                19,
                28,
                -16,
                -8,
                -7,
                -9,
                -13,
                42,
            ]
        )
        / 10,
        strict=True,
    )
)

genome = inducta.Symbols(18, "".join(HYDROPATHY))
direction = "maximize"


def fitness(peptide):
    """The hydrophobic moment: a helix turns 100 degrees from each residue to the next."""
    turns = np.exp(1j * np.radians(100) * np.arange(len(peptide)))
    return abs(turns @ [HYDROPATHY[acid] for acid in peptide])


def constraint(peptide):
    """No amino acid more than three times."""
    return np.unique(peptide, return_counts=True)[1].max() - 3
