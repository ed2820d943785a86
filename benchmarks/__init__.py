"""Side-by-side measurements of inducta and its peers. docs/benchmarks.md has the results."""
