"""Measure quality, speed and memory, and write the tables of nbs/reference/benchmarks."""
