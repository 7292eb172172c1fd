"""Makes a self-signed TLS certificate, for tests of untrusted endpoints."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def self_signed(address=None):
    """Returns a private key and its certificate, as PEM. It is for the IP `address`, or else for no host."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=t")
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    if address:
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))])
        certificate = certificate.add_extension(names, critical=False)
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return private + certificate.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
