"""Raiders who play themselves, for `simulate`, `new-raid` and the benchmarks."""
