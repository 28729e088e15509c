"""Small tags, found by knowing the camera, their true size and the codes in play.

1. The table is resampled from above, once for each apparent size of tag (`layers`).
2. A filter proposes dark squares, whole or squashed (`squares`).
3. A tag's picture is fitted to each, with blur, shadows and a trimmed margin (`patches`).
4. Every code competes over the shapes that could cover it (`codes`). A piece needs odds of 33 to 1.
5. The shortening gives the tab's tilt about its hinge, and so the base's ray (`tabs`).
6. Each surface on that ray competes with something untraced, by the tag's apparent size (`standing`).
   Several cameras' rays are crossed first.
"""

from tableumpire.vision.tags.finder import Found, Match, TagFinder
from tableumpire.vision.tags.tabs import tag_corners

__all__ = ["Found", "Match", "TagFinder", "tag_corners"]
