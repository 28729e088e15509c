"""Keeping the camera's pose true through a game, whether it is knocked or slowly sags."""

from dataclasses import replace

from board.ground import Board
from calibration.camera import Camera
from calibration.pose import Pose, refit_camera
from vision.readings import Image
from vision.tracking.landmarks import Check, Landmarks

# Arms may hide most landmarks. After a knock hardly any are found.
_LEAST_SHARE = 0.25
_MOST_DRIFT_INCHES = 0.008
# Landmarks on pieces leave with them, so new ones are chosen when too few are left.
_RENEW_SHARE, _RENEW_SECONDS = 0.7, 3.0
_RETRY_SECONDS = 0.25
# With fewer cards, the landmarks are the better witness.
_ENOUGH_CARDS = 5


class Mount:
    def __init__(self, pose: Pose, board: Board) -> None:
        self.pose, self.board = pose, board
        self.knocks = 0
        self.lost_since: float | None = None
        self._landmarks: Landmarks | None = None
        self._tried = self._plenty = -_RENEW_SECONDS

    def holds(self, image: Image, seconds: float) -> bool:
        """Whether `pose` is right for this picture, after mending it if need be."""
        if self._landmarks is None or (
            not self._landmarks.are_enough and seconds - self._plenty > _RENEW_SECONDS
        ):
            self._renew(image, seconds)
        elif self._landmarks.are_enough and not self._follow(self._landmarks, image, seconds):
            self.lost_since = seconds if self.lost_since is None else self.lost_since
            return False
        self.lost_since = None
        return True

    def _follow(self, landmarks: Landmarks, image: Image, seconds: float) -> bool:
        check = landmarks.check(image)
        if check.share >= _RENEW_SHARE:
            self._plenty = seconds
        if check.share >= _LEAST_SHARE and check.drift <= _MOST_DRIFT_INCHES:
            if seconds - self._plenty > _RENEW_SECONDS:
                # Or each renewal would take the drift so far for the truth.
                self._move(landmarks.fitted(self.pose.camera, check.pixels))
                self._renew(image, seconds)
            return True
        if check.share >= _LEAST_SHARE and self._home_in(landmarks, image, self.pose.camera, check):
            return True
        if seconds - self._tried < _RETRY_SECONDS:
            return False
        self._tried = seconds
        recovered = self._recover(landmarks, image, seconds)
        self.knocks += recovered
        return recovered

    def _recover(self, landmarks: Landmarks, image: Image, seconds: float) -> bool:
        refit = refit_camera(image, self.board.table, self.pose)
        # A card that was not seen again is handed back as it was.
        seen = sum(all(card is not old for old in self.pose.cards) for card in refit.cards) if refit else 0
        if seen < _ENOUGH_CARDS and (camera := landmarks.followed(image, self.pose.camera)):
            landmarks.aim(camera)
            if self._home_in(landmarks, image, camera, landmarks.check(image)):
                return True
        if refit is None:
            return False
        self.pose = refit
        self._renew(image, seconds)
        return True

    def _home_in(self, landmarks: Landmarks, image: Image, camera: Camera, check: Check) -> bool:
        for _ in range(3):
            if (fitted := landmarks.fitted(camera, check.pixels)) is None:
                break
            landmarks.aim(camera := fitted)
            check = landmarks.check(image)
            # Blur or a turn leaves some scatter that no pose explains.
            if check.share >= _LEAST_SHARE and check.drift <= _MOST_DRIFT_INCHES:
                self._move(camera)
                return True
        landmarks.aim(self.pose.camera)
        return False

    def _move(self, camera: Camera | None) -> None:
        if camera:
            self.pose = replace(self.pose, camera=camera)

    def _renew(self, image: Image, seconds: float) -> None:
        self._landmarks, self._plenty = Landmarks(image, self.pose.camera, self.board), seconds
