"""Choose the columns for a tree. Accuracy and brevity pull apart, so the answer is a front.

Usage: python columns.py TABLE, whose last column is the class.
"""

import sys

import inducta

table = inducta.read_table(sys.argv[1])
*columns, target = table.columns


def chosen(bits):
    """The names of the columns whose bits are set."""
    return [name for name, bit in zip(columns, bits, strict=True) if bit]


def fitness(bits):
    """The accuracy by cross-validation, and the number of columns."""
    if not bits.any():
        return 0, len(columns)
    rows = table.select(*chosen(bits), target)
    scores = inducta.cross_validate(
        inducta.learn_tree, rows, target, use=chosen(bits), max_depth=4, algorithm="c45"
    )
    return scores.accuracy, bits.sum()


result = inducta.evolve(
    fitness,
    inducta.Bits(len(columns)),
    direction=["maximize", "minimize"],
    population=20,
    max_evaluations=400,
)
for bits, accuracy, _ in result.front.rows():
    print(f"{accuracy:.1%}  {', '.join(chosen(bits))}")
