"""QR codes: on the pieces of a table, or in any picture."""

from vision.qr.anywhere import search
from vision.qr.decode import QrCode
from vision.qr.table import find_qr_pieces

__all__ = ["QrCode", "find_qr_pieces", "search"]
