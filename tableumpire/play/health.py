"""What the screens are told of the cameras."""

from tableumpire.board.pieces import Stance
from tableumpire.board.wording import Text, joined, say
from tableumpire.devices import Device, Devices
from tableumpire.play.demo_table import DemoTable
from tableumpire.play.table_picture import picture_state
from tableumpire.vision.readings import Reading
from tableumpire.vision.tracks import Beliefs
from tableumpire.vision.unseen import two_copies
from tableumpire.web.backend import CameraHealth, CameraState, DeviceHealth, FigureDoubt, Followed, UnknownTag

# The table is as well watched as its best camera watches it.
_BEST_FIRST: tuple[CameraState, ...] = ("tracking", "photo", "paused", "searching", "lost", "none")


def health_of(devices: Devices, beliefs: Beliefs | None, paused: bool) -> CameraHealth:
    watching = devices.cameras or (devices.photos,)
    each = tuple(_health(device, paused) for device in watching)
    best = min(each, key=lambda health: _BEST_FIRST.index(health.state))
    notices = [_dropped_out(other) for other in each if other is not best and other.trouble]
    notices += [notice for device in watching if device.look for notice in device.look.notices]
    notices += _copies(beliefs) if beliefs else []
    notices += [devices.recorder.trouble] if devices.recorder.trouble else []
    return CameraHealth(
        state=best.state,
        name=", ".join(device.name for device in devices.cameras),
        trouble=best.trouble,
        rate=best.rate,
        simulated=isinstance(devices.first.source, DemoTable),
        has_picture=bool(devices.looks()),
        followed=tuple(
            Followed(name=track.name, known_by=track.known_by, facing_from=track.facing_from)
            for track in (beliefs.pieces if beliefs else ())
            if (track.known_by, track.facing_from) != ("tag", "tag")
        ),
        doubts=tuple(
            FigureDoubt(names=each.names, x=each.place.x, y=each.place.y, facing=each.place.facing)
            for each in (beliefs.doubts if beliefs else ())
        ),
        table_picture=picture_state(devices, beliefs.board.table) if beliefs else None,
        unknown_tags=tuple(
            UnknownTag(code=tag.code, x=round(tag.x), y=round(tag.y))
            for tag in (beliefs.strangers if beliefs else ())
        ),
        notices=tuple(dict.fromkeys(notices)),
        recording=devices.recorder.is_recording,
        devices=each if devices.cameras else (),
    )


def _health(device: Device, paused: bool) -> DeviceHealth:
    frame, look = device.frame, device.look
    health = DeviceHealth(name=device.name, trouble=device.trouble or (look.trouble if look else None))
    if device.trouble:
        return health.but(state="lost")
    if frame and frame.still:
        return health.but(state="photo")
    if device.source is None:
        return health
    if paused:
        return health.but(state="paused")
    return health.but(state="tracking" if device.is_tracking else "searching", rate=device.steady_rate())


def _copies(beliefs: Beliefs) -> list[Text]:
    return [
        joined(two_copies([_roughly(track.name, track.stance), _roughly(copy.name, copy.stance)]))
        for copy in beliefs.copies
        for track in beliefs.pieces
        if track.name == copy.name
    ]


def _roughly(name: str, stance: Stance) -> Reading:
    """Each change of a notice goes to every screen."""
    return Reading(name, stance._replace(x=round(stance.x), y=round(stance.y)))


def _dropped_out(health: DeviceHealth) -> Text:
    return say("camera-out", "Play goes on without {text} for now. {text}", health.name, health.trouble)
