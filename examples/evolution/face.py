"""Compose a face from memory, as a witness would: keep choosing the nearest of six."""

import sys

import inducta

FEATURES = [
    ["  ,,,,,  ", "  /////  ", "  _____  ", "  @@@@@  "],
    [" | o o | ", " | - - | ", " |(o-o)| ", " | ^ ^ | "],
    [" |  v  | ", " |  L  | ", " |  o  | ", " | (_) | "],
    [" | --- | ", " | \\_/ | ", " | /^\\ | ", " | ### | "],
    ["  \\___/  ", "  \\_v_/  ", "  \\WWW/  ", "  |___|  "],
]


def show(faces):
    """Print faces side by side."""
    for at, choices in enumerate(FEATURES):
        print("".join(choices[face[at]] for face in faces))


search = inducta.Evolution(inducta.Symbols(5, range(4)), direction="maximize", population=6)
rounds = 0
while len(faces := search.ask()):
    show(faces)
    print("".join(f"{at + 1:^9}" for at in range(len(faces))))
    print("Which is nearest? Give 0 if your last choice is still better, or nothing to stop.")
    if not (answer := sys.stdin.readline().strip()).isdecimal():
        break
    rounds += 1  # a later choice outranks an earlier one
    search.tell([rounds * (at + 1 == int(answer)) for at in range(len(faces))])
if search.result.best is not None:
    show([search.result.best])
