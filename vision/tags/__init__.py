"""Small tags, found by knowing the camera, their true size and the codes in play."""

from tableumpire.vision.tags.finder import Found, Match, TagFinder
from tableumpire.vision.tags.tabs import tag_corners

__all__ = ["Found", "Match", "TagFinder", "tag_corners"]
