# One raid of each difficulty, on tables whose games are short.
python -m benchmarks.new_raids --raids 1 --games 30 --seed 409 --cores 1 --require 0.12
