# Seeded, so the same each time.
python benchmarks/dice.py --angles 20
