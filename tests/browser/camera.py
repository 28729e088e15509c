from tableumpire.board.pieces import Stance
from tableumpire.rules.engine.commands import DiceSeen, Seen
from tableumpire.web.backend import CameraHealth


class Camera:
    """Tells the game what a tracker would, with no pictures to draw or read."""

    def __init__(self, umpire):
        umpire.devices.close()
        self._live = umpire.live

    def report(self, tracks=None, **health):
        """Every piece is seen, except as `tracks` says."""
        seen = dict.fromkeys(self._live.snapshot().game.pieces, "seen")
        self._live.show_camera(CameraHealth(**{"state": "tracking", **health}), seen | (tracks or {}))

    def see(self, name, x, y, facing):
        self._live.hear([Seen(piece=name, at=Stance(x, y, 0, facing, 0.03))], self._live.epoch)

    def lift(self, name):
        self._live.hear([Seen(piece=name, at=None)], self._live.epoch)
        self.report({name: "missing"})

    def see_dice(self, *dice):
        self._live.hear([DiceSeen(dice=dice)], self._live.epoch)
