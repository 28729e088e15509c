python benchmarks/solo.py --games 8 --cores 1 --against random --require 0.85
