# Seeded, so the same each time. The loud raiders stand in for the careful, who lose too seldom for a short run.
python benchmarks/opponent.py --cores 1 --games 20 loud lone
python benchmarks/opponent.py --cores 1 --games 6 standing skill
