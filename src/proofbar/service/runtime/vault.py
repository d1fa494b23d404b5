"""Keyed hashes and encryption, all derived from PROOF_SECRET."""

import base64
import hmac
import secrets
from functools import cached_property, lru_cache

from cryptography.fernet import Fernet

_REMEMBERED = 256


class Vault:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self._root = secret.encode()
        # Every chat request asks these of the same few values.
        self._key = lru_cache(_REMEMBERED)(self._derive)
        self._unsealed = lru_cache(_REMEMBERED)(self.unseal)

    def key(self, purpose: str) -> bytes:
        """32 bytes that serve one purpose and reveal nothing about any other."""
        return self._key(purpose)

    def digest(self, purpose: str, data: str | bytes) -> bytes:
        message = data.encode(errors="surrogatepass") if isinstance(data, str) else data
        return hmac.digest(self.key(purpose), message, "sha256")

    def seal(self, text: str) -> str:
        return self._cipher.encrypt(text.encode(errors="surrogatepass")).decode()

    def unseal(self, sealed: str) -> str:
        return self._cipher.decrypt(sealed).decode(errors="surrogatepass")

    def unseal_key(self, sealed: str) -> str:
        """For a credential, which is small and is needed again and again."""
        return self._unsealed(sealed)

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(self._root, purpose.encode(), "sha256")

    @cached_property
    def _cipher(self) -> Fernet:
        return Fernet(base64.urlsafe_b64encode(self.key("seal")))


def new_token(prefix: str = "") -> str:
    """192 random bits, in letters and digits that Markdown and a double tap leave whole."""
    return prefix + secrets.token_hex(24)


def new_id() -> str:
    """Letters only, so that an id shown to a model never reads as a figure."""
    return "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(12))
