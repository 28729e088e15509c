"""A table that exists only as camera frames, for the demo and for tests."""

from tableumpire.simulation.source import SimulatedSource
from tableumpire.simulation.table import SimulatedTable
from tableumpire.simulation.wear import Wear

__all__ = ["SimulatedSource", "SimulatedTable", "Wear"]
