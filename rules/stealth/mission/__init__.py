"""What the raiders came to do, getting away, and who has won."""

from tableumpire.rules.stealth.mission.edges import home_edge, on_edge
from tableumpire.rules.stealth.mission.goals import Goal, Ward, goal_of, wards
from tableumpire.rules.stealth.mission.keys import kind_of, mission_of
from tableumpire.rules.stealth.mission.leaving import leave_offers, take_off, way_out
from tableumpire.rules.stealth.mission.outcome import decide
from tableumpire.rules.stealth.mission.progress import is_done, objectives, still_to_do, vip_of
from tableumpire.rules.stealth.mission.tasks import able_to_try, hold_back, near_misses, task_offers
from tableumpire.rules.stealth.mission.telling import aim, badges, marks, next_step

__all__ = [
    "Goal",
    "Ward",
    "able_to_try",
    "aim",
    "badges",
    "decide",
    "goal_of",
    "hold_back",
    "home_edge",
    "is_done",
    "kind_of",
    "leave_offers",
    "marks",
    "mission_of",
    "near_misses",
    "next_step",
    "objectives",
    "on_edge",
    "still_to_do",
    "take_off",
    "task_offers",
    "vip_of",
    "wards",
    "way_out",
]
