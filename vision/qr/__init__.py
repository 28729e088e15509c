"""QR codes: on the pieces of a table, or in any picture."""

from tableumpire.vision.qr.anywhere import search
from tableumpire.vision.qr.decode import QrCode
from tableumpire.vision.qr.table import find_qr_pieces

__all__ = ["QrCode", "find_qr_pieces", "search"]
