"""The PROOF_* environment variables."""

import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from proofbar.refusal import Refusal
from proofbar.service.addresses import clean_url, ip_of
from proofbar.service.runtime import platforms
from proofbar.service.runtime.home import SERVICE_SETTINGS

_WANTED_ZH = {
    "PROOF_PORT": "应该是 1 到 65535 之间的整数",
    "PROOF_DATABASE_URL": "应该以 postgresql:// 或 sqlite:/// 开头",
    "PROOF_OWNER_KEY": "至少要 16 个字符",
    "PROOF_SECRET": "至少要 16 个字符",
    "PROOF_PUBLIC_URL": "应该是 https://bar.example.com 这样的地址",
    "PROOF_REMOTE_EVIDENCE": "只能是 true 或 false",
}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PROOF_",
        env_ignore_empty=True,
        str_strip_whitespace=True,
        env_file_encoding="utf-8-sig",
        extra="ignore",
    )

    host: str = "127.0.0.1"
    port: int = Field(8791, ge=1, le=65535)
    home: Path = Field(default_factory=lambda: user_data_path("proofbar", appauthor=False))
    database_url: str | None = Field(None, repr=False)
    owner_key: str | None = Field(None, min_length=16, repr=False)
    secret: str | None = Field(None, min_length=16, repr=False)
    public_url: str | None = None
    remote_evidence: bool = False
    trusted_proxies: str = "127.0.0.1,::1"
    in_container: bool = False

    @model_validator(mode="before")
    @classmethod
    def _over_the_platforms(cls, given: dict[str, Any]) -> dict[str, Any]:
        return platforms.defaults() | given

    @field_validator("port", "host", "remote_evidence", mode="before")
    @classmethod
    def _as_typed(cls, value: Any) -> Any:
        return unicodedata.normalize("NFKC", value).strip() if isinstance(value, str) else value

    @field_validator("home")
    @classmethod
    def _absolute(cls, value: Path) -> Path:
        return value.expanduser().absolute()

    @field_validator("database_url")
    @classmethod
    def _known_engine(cls, value: str | None) -> str | None:
        if value and not value.startswith(
            ("sqlite:///", "postgresql://", "postgres://", "postgresql+psycopg://")
        ):
            raise ValueError("it should start with postgresql:// or sqlite:///")
        return value

    @field_validator("public_url")
    @classmethod
    def _clean(cls, value: str | None) -> str | None:
        try:
            return value and clean_url(value)._replace(query="").geturl().rstrip("/")
        except Refusal:
            raise ValueError("it should be an address such as https://bar.example.com") from None

    @cached_property
    def platform(self) -> platforms.Platform | None:
        return platforms.current()

    @property
    def awaits_owner_key(self) -> bool:
        """On a platform, a key made by the server could reach its owner only through a log."""
        return self.platform is not None and not self.owner_key

    @cached_property
    def loses_data(self) -> bool:
        """Whether the next deploy would erase the store, or the secret that opens it."""
        if not (self.platform or self.in_container):
            return False
        if not self.store_url.startswith("sqlite:"):
            return not (self.secret or platforms.is_on_a_volume(self.home))
        needed = [Path(self.store_url.removeprefix("sqlite:///")), *([] if self.secret else [self.home])]
        return not all(map(platforms.is_on_a_volume, needed))

    @cached_property
    def local_url(self) -> str:
        """Where a program on this machine reaches the server."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @cached_property
    def url(self) -> str:
        """Where people and apps reach the server, with no trailing slash."""
        return self.public_url or self.local_url

    @cached_property
    def base_path(self) -> str:
        return urlsplit(self.url).path

    @property
    def database_file(self) -> Path:
        return self.home / "proofbar.db"

    @property
    def store_url(self) -> str:
        return self.database_url or f"sqlite:///{self.database_file}"

    def check_host(self, header: str) -> None:
        """Refuse a `Host` header that names any domain but ours."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            host = ""
        if not (ip_of(host) or host in ("localhost", urlsplit(self.url).hostname)):
            raise Refusal(
                "forbidden",
                "Proofbar does not know this host name. "
                "Set PROOF_PUBLIC_URL to the address you use, and restart.",
                "Proofbar 不认识这个域名。请把 PROOF_PUBLIC_URL 设成你访问用的地址，然后重启。",
            )


def load_settings(**overrides: Any) -> Settings:
    """Commands also read what `proofbar service` saved, so that a backup opens the server's own store."""
    given = {name: value for name, value in overrides.items() if value is not None}
    try:
        return Settings(_env_file=Settings(**given).home / SERVICE_SETTINGS, **given)
    except ValidationError as error:
        first = error.errors()[0]
        name, cause = f"PROOF_{str(first['loc'][0]).upper()}", first["msg"].removeprefix("Value error, ")
        wanted = _WANTED_ZH.get(name, cause)
        if name == "PROOF_PORT" and first["input"] == platforms.defaults().get("port"):
            name = "PORT"
        raise Refusal("invalid", f"{name} is not usable: {cause}.", f"{name} 的值不对：{wanted}。") from None
