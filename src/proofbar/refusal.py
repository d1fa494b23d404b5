"""The one way to say no to a caller, in both of the product's languages."""

_STATUS = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "too_slow": 408,
    "conflict": 409,
    "cannot_drink": 409,
    "already_tasted": 409,
    "link_used": 410,
    "link_expired": 410,
    "too_large": 413,
    "unsupported": 415,
    "invalid": 422,
    "upgrade_required": 426,
    "rate_limited": 429,
    "internal": 500,
    "upstream_failed": 502,
    "unavailable": 503,
    "upstream_silent": 504,
}


class Refusal(Exception):
    """A request that changed nothing. Its message names the cause and what to do next."""

    def __init__(self, code: str, en: str, zh: str | None = None, *, field: str | None = None) -> None:
        super().__init__(en)
        self.code = code
        self.status = _STATUS[code]
        self.field = field
        self._en = en
        self._zh = zh or en

    def message(self, language: str = "en") -> str:
        return self._zh if language.startswith("zh") else self._en

    def problem(self, language: str = "en") -> dict[str, str]:
        """What an answer's `error` holds."""
        return {"code": self.code, "message": self.message(language)}
