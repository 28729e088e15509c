"""Keeping the camera's pose true through a game, whether it sways, is knocked or slowly sags."""

import math
from dataclasses import replace

from tableumpire.board.ground import Board
from tableumpire.calibration.camera import Camera
from tableumpire.calibration.pose import Pose, refit_camera
from tableumpire.vision.observing.landmarks import Check, Landmarks
from tableumpire.vision.readings import Image

_MOST_DRIFT_INCHES = 0.008
# So many landmarks do not lie that near their places by chance.
_WITNESSES = 4
_LEAST_CONTRAST = 0.7
# Landmarks on pieces leave with them, and the light changes, so new ones are chosen when the old have faded.
_RENEW_SHARE, _RENEW_SECONDS = 0.7, 1.5
_RETRY_SECONDS = 0.19
# A camera that swings or hunts for focus is waited for. One that stays blurred has to do.
_BLUR_SECONDS = 8.0
# Outlines stay put through a blur too, so they are not asked until a hunt for focus would be over.
_HUNT_SECONDS = 1.2
# With fewer cards, the landmarks are the better witness.
_ENOUGH_CARDS = 5


class PoseKeeper:
    def __init__(self, pose: Pose, board: Board) -> None:
        self.pose, self.board = pose, board
        self.awaits_focus = False
        self.last_shift = -math.inf  # when the pose last had to follow the picture
        self._landmarks: Landmarks | None = None
        self._lost_since: float | None = None
        self._tried = self._last_fresh = -math.inf
        self._most_found = 0

    def lost_for(self, seconds: float) -> float:
        return 0.0 if self._lost_since is None else seconds - self._lost_since

    def holds(self, image: Image, seconds: float) -> bool:
        """Whether `pose` is right for this picture, after mending it if need be."""
        if self._landmarks and self._landmarks.are_enough:
            if not self._follow(self._landmarks, image, seconds):
                if self._lost_since is None:
                    self._lost_since = self._tried = seconds
                return False
        elif seconds - self._last_fresh > _RENEW_SECONDS:
            self._renew(image, seconds)
        self._lost_since, self.awaits_focus = None, False
        return True

    def _follow(self, landmarks: Landmarks, image: Image, seconds: float) -> bool:
        check = landmarks.check(image)
        if not _is_steady(check):
            # Most are found after a sag. In a sway they are all some pixels away.
            near = check if 2 * check.found > self._most_found else landmarks.check_further(image)
            if mended := self._home_in(landmarks, image, self.pose.camera, near):
                check, self.last_shift = mended, seconds
        self._most_found = max(self._most_found, check.found)
        steady = _is_steady(check)
        if steady and check.contrast >= _LEAST_CONTRAST:
            if check.found >= _RENEW_SHARE * self._most_found:
                self._last_fresh = seconds
            elif seconds - self._last_fresh > _RENEW_SECONDS:
                self._renew_in_place(landmarks, check, image, seconds)
            return True
        # Straight after a knock the camera is still swinging.
        if (not steady and self._lost_since is None) or seconds - self._tried < _RETRY_SECONDS:
            return False
        self._tried = seconds
        blurred = self.lost_for(seconds) < _BLUR_SECONDS and landmarks.is_blurred(image)
        hunting = blurred and self.lost_for(seconds) < _HUNT_SECONDS
        # On a plain mat every landmark may go at once: the cards are lifted, or one arm hides the figures.
        unmoved = not (steady or hunting) and landmarks.outlines_agree(image, self.pose.camera)
        self.awaits_focus = blurred and not unmoved
        if self.awaits_focus:
            return False
        if steady or unmoved:
            self._renew_in_place(landmarks, check, image, seconds)
            return True
        return self._recover(landmarks, image, seconds)

    def _recover(self, landmarks: Landmarks, image: Image, seconds: float) -> bool:
        refit = refit_camera(image, self.board.table, self.pose)
        # A card that was not seen again is handed back as it was.
        seen = sum(all(card is not old for old in self.pose.cards) for card in refit.cards) if refit else 0
        if seen < _ENOUGH_CARDS and (camera := landmarks.followed(image, self.pose.camera)):
            landmarks.aim(camera)
            if self._home_in(landmarks, image, camera, landmarks.check(image)):
                self._renew(image, seconds)
                return True
        if refit is None:
            return False
        self.pose, self.last_shift = refit, seconds
        self._renew(image, seconds)
        return True

    def _home_in(self, landmarks: Landmarks, image: Image, camera: Camera, check: Check) -> Check | None:
        for _ in range(3):
            if (fitted := landmarks.fitted(camera, check.pixels)) is None:
                break
            landmarks.aim(camera := fitted)
            if _is_steady(check := landmarks.check(image)):
                self.pose = replace(self.pose, camera=camera)
                return check
        landmarks.aim(self.pose.camera)
        return None

    def _renew_in_place(self, landmarks: Landmarks, check: Check, image: Image, seconds: float) -> None:
        """New landmarks inherit the drift so far, or each renewal would take it for the truth."""
        self._renew(image, seconds, landmarks.fitted(self.pose.camera, check.pixels))

    def _renew(self, image: Image, seconds: float, camera: Camera | None = None) -> None:
        self._landmarks = Landmarks(image, camera or self.pose.camera, self.board)
        self._landmarks.aim(self.pose.camera)
        self._last_fresh, self._most_found = seconds, 0


def _is_steady(check: Check) -> bool:
    """Arms may hide most landmarks, but after a knock the few that are found lie anyhow."""
    return check.found >= _WITNESSES and check.drift <= _MOST_DRIFT_INCHES
