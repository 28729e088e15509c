"""QR codes: on the pieces of a table, or in any picture."""

from tableumpire.vision.qr.anywhere import search
from tableumpire.vision.qr.decode import QrCode
from tableumpire.vision.qr.table import QrSearch

__all__ = ["QrCode", "QrSearch", "search"]
