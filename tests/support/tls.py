"""The least that an HTTPS reverse proxy does: it ends TLS, and tells the server nothing about it."""

import contextlib
import select
import socket
import socketserver
import ssl
import threading
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def self_signed(folder, host="localhost"):
    """A server's TLS context. Clients can trust `folder`/`host`.pem."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    certificate = certificate.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False)
    pem = serialization.Encoding.PEM
    path = folder / f"{host}.pem"
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + certificate.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def join(outer, inner):
    """Pass bytes both ways until either socket closes."""
    while True:
        ready = select.select([outer, inner], [], [])[0][0]
        if not (data := ready.recv(1 << 16)):
            return
        (inner if ready is outer else outer).sendall(data)


@contextlib.contextmanager
def https_in_front_of(port, folder):
    """Gives the proxy's origin."""
    context = self_signed(folder)

    def relay(connection, *_):
        with (
            contextlib.suppress(OSError),
            context.wrap_socket(connection, server_side=True) as outer,
            socket.create_connection(("127.0.0.1", port)) as inner,
        ):
            join(outer, inner)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"https://localhost:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()
