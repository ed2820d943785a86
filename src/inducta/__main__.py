"""`python -m inducta`."""

from inducta.cli.main import main

main()
