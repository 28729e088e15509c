"""A webcam's focus: automatic while it is aimed, then held, or it would hunt after every hand."""

import cv2

_MODE, _POSITION = cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS
_AUTOMATIC = 1


class Focus:
    """For the thread that reads the camera."""

    def __init__(self, capture: cv2.VideoCapture, backend: int) -> None:
        self._capture, self._backend = capture, backend
        self._was_held_at = capture.get(_POSITION) if self._reads_manual() else None
        self.free()

    def free(self) -> None:
        # AVFoundation takes no orders, and focuses as it likes. Elsewhere a refusal means a fixed lens.
        self._hunts = self._capture.set(_MODE, _AUTOMATIC) or self._backend == cv2.CAP_AVFOUNDATION
        self.is_held = self.is_stubborn = False

    def hold(self) -> None:
        if self._backend == cv2.CAP_MSMF:
            # There, switching the automatic off also sends the lens to 0. Giving it a place does not.
            obeyed = self._capture.set(_POSITION, self._capture.get(_POSITION))
        else:
            obeyed = self._capture.set(_MODE, 0) and self._reads_manual()
        self.is_held, self.is_stubborn = True, self._hunts and not obeyed

    def restore(self) -> None:
        """The camera keeps its settings for the next program."""
        if self._was_held_at is None:
            self._capture.set(_MODE, _AUTOMATIC)
        else:
            self._capture.set(_MODE, 0)
            self._capture.set(_POSITION, self._was_held_at)

    def _reads_manual(self) -> bool:
        """Media Foundation and AVFoundation cannot be asked."""
        manual = {cv2.CAP_V4L2: 0, cv2.CAP_DSHOW: 2}.get(self._backend)
        return self._capture.get(_MODE) == manual
