"""A certificate of this computer's own. A phone's browser gives its camera only to an HTTPS page."""

import datetime
import ipaddress
import ssl
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import write_atomically

# Apple refuses a server's certificate that lasts over 825 days.
_LIFE, _DAY = datetime.timedelta(days=820), datetime.timedelta(days=1)


def certificate_in(folder: Path, hosts: Collection[str]) -> Path:
    """The file, with its key. It is kept while it will do, since each new one brings the warning back."""
    path, now = folder / "phone-camera.pem", datetime.datetime.now(datetime.UTC)
    names = {_name_of(host) for host in hosts}
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        old = x509.load_pem_x509_certificate(path.read_bytes())
        known = set(old.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        if names <= known and old.not_valid_before_utc < now < old.not_valid_after_utc - _DAY:
            return path
        # The laptop goes between home and the club.
        names |= known
    try:
        path.touch(0o600)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}. Choose another --data-dir.") from None
    write_atomically(path, _self_signed(names, now))
    return path


def _name_of(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _self_signed(names: Collection[x509.GeneralName], now: datetime.datetime) -> bytes:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Table Umpire")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _DAY)
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
