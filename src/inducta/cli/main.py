"""The `inducta` command: finding the subcommand, and turning errors into one message."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Literal, NoReturn

from cyclopts import App, CycloptsError, Parameter

from inducta.cli.terminal import Terminal, say
from inducta.core.errors import InputError, LimitError
from inducta.core.events import keeping_notices, listening

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def _version() -> str:
    from importlib.metadata import version

    return version("inducta")


app = App(
    name="inducta",
    help="Learn models that people can read, straight from the files you have.",
    version=_version,
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=False),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
# Each command's module, purpose and example.
COMMANDS = {
    "inspect": (
        "inspect",
        "Show how a table is read: each column's type, blanks, distinct values and role.",
        "loans.xlsx --target default",
    ),
    "tree": (
        "tree",
        "Learn a decision tree, and measure it on rows that it did not see.",
        "loans.csv --target default --save model.json",
    ),
    "rules": (
        "rules",
        "Learn an ordered list of if-then rules, and measure it likewise.",
        "loans.csv --target default --max-rules 5",
    ),
    "concept": (
        "concept",
        "Find every conjunction that fits the rows, by candidate elimination.",
        "enjoy-sport.csv --positive Yes --steps",
    ),
    "ebl": (
        "ebl",
        "Turn the proof of an example into a general Prolog rule.",
        "cup.pl --goal 'cup(obj1)' --steps",
    ),
    "perceptron": (
        "neural",
        "Train a perceptron: a linear formula, averaged or by the textbook's rule.",
        "and.csv --algorithm classic --rate 0.5 --steps",
    ),
    "network": (
        "neural",
        "Train a multi-layer network by backpropagation.",
        "loans.csv --target default --hidden 16,8 --save model.json",
    ),
    "compare": (
        "compare",
        "Cross-validate the learners on the same folds.",
        "loans.csv --target default",
    ),
    "predict": (
        "predict",
        "Add a prediction to each row of a file.",
        "model.json new.csv --output scored.csv",
    ),
    "evaluate": (
        "evaluate",
        "Score a saved model on rows whose classes are known.",
        "model.json march.csv",
    ),
    "export": (
        "export",
        "Write a saved tree or rules as text, logic, SQL, Python or a picture.",
        "model.json --to sql --dialect postgres",
    ),
    "itemsets": (
        "mining",
        "Find the sets of items that many baskets hold.",
        "baskets.csv --min-support 1% --kind closed",
    ),
    "associate": (
        "mining",
        "Find association rules: the best few, or all that meet thresholds.",
        "orders.csv --basket InvoiceNo --item Description --save rules.json",
    ),
    "evolve": (
        "evolve",
        "Search for the best candidate with a genetic algorithm.",
        "problem.py --generations 200 --checkpoint search.json",
    ),
    "recommend": (
        "recommend",
        "Suggest items for a basket, from saved association rules.",
        "rules.json bread butter",
    ),
    "completion": (
        "main",
        "Print the script that completes commands and options in a shell.",
        "bash > ~/.local/share/bash-completion/completions/inducta",
    ),
}
for _name, (_module, _purpose, _example) in COMMANDS.items():
    # Named, not imported, so that a command loads only what it runs.
    _help = f"{_purpose}\n\nExample: inducta {_name} {_example}"
    app.command(f"inducta.cli.{_module}:{_name}", name=_name, help=_help)


def completion(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print a completion script.

    Args:
        shell: The shell that it is for.
    """
    print(app.generate_completion(shell=shell))


def run(arguments: Sequence[str]) -> int:
    """Run a command, and give its exit status."""
    try:
        with listening(Terminal()), keeping_notices():
            app(arguments, exit_on_error=False, print_error=False)
    except (InputError, LimitError, CycloptsError) as error:
        say(f"Error: {' '.join(str(error).splitlines())}")
        return BAD_INPUT
    except MemoryError:
        say("Error: There is not enough memory for this.")
        return BAD_INPUT
    return 0


def main() -> NoReturn:
    """The program's entry point."""
    # Imports make a million objects that stay alive. Searching them for garbage, as they load and
    # again at the end, would take a third of a short command's time.
    gc.set_threshold(2_000_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # These two leave at once: a kernel or the compiler may still be busy on another thread, and
    # a closed pipe cannot be flushed.
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        say("Stopped.")
        os._exit(INTERRUPTED)
    except BrokenPipeError:
        os._exit(PIPE_CLOSED)
    gc.freeze()
    sys.exit(status)
