"""Everything that a use case needs from the outside world."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from proofbar.packs.model import Words
from proofbar.packs.shelf import Shelf
from proofbar.refusal import Refusal
from proofbar.service.runtime import home
from proofbar.service.runtime.record_cache import RecordCache
from proofbar.service.runtime.settings import Settings
from proofbar.service.runtime.vault import Vault, new_token
from proofbar.store.database import Store, lock_name
from proofbar.store.migrate import migrate
from proofbar.store.tables import preferences
from proofbar.store.tables.agents import Agent


@dataclass(frozen=True)
class Context:
    settings: Settings
    store: Store
    vault: Vault
    packs: Shelf
    now: Callable[[], datetime]
    chance: Callable[[], float]
    records: RecordCache = field(default_factory=RecordCache)
    guess_queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Short owner's keys take turns at it, once their address has guessed wrong too often."""

    def words_for(self, agent: Agent) -> Words:
        """The wording of the agent's pack, in the agent's language."""
        return self.packs.get(agent.pack).words_in(agent.language)


def open_context(
    settings: Settings,
    *,
    now: Callable[[], datetime] = lambda: datetime.now(UTC),
    chance: Callable[[], float] = random.random,
) -> Context:
    """Open the store, making or upgrading it as needed."""
    store = open_store(settings)
    try:
        migrate(store)
        vault = _open_vault(settings, store)
    except BaseException:
        store.close()
        raise
    return Context(settings, store, vault, Shelf(settings.home / "packs"), now, chance)


def open_store(settings: Settings) -> Store:
    try:
        home.make_private(settings.home)
        if settings.database_url is None and not settings.database_file.exists():
            settings.database_file.touch(mode=0o600)
        return Store(settings.store_url)
    except OSError as error:
        raise Refusal(
            "unavailable",
            f"Cannot use the data folder {settings.home} ({error.strerror}). "
            "Set PROOF_HOME to a folder of yours.",
            f"无法使用数据文件夹 {settings.home}（{error.strerror}）。请把 PROOF_HOME 设成你自己的文件夹。",
        ) from error
    except ModuleNotFoundError as error:
        raise Refusal(
            "unavailable",
            "PostgreSQL needs the postgres extra. In the checkout, run: uv sync --extra postgres",
            "使用 PostgreSQL 需要安装 postgres 扩展。请在项目目录里运行：uv sync --extra postgres",
        ) from error


def _open_vault(settings: Settings, store: Store) -> Vault:
    with store.write() as tx:
        lock_name(tx, "secret")
        known = preferences.get(tx, "secret_check")
        secret = settings.secret or home.read(settings.home, home.SECRET)
        if secret is None and known is None:
            secret = new_token()
            home.write(settings.home, home.SECRET, secret)
        vault = Vault(secret or "")
        check = vault.key("secret check").hex()
        if known is None:
            preferences.put(tx, "secret_check", check)
        elif known != check:
            raise Refusal(
                "conflict",
                "This store was made under another PROOF_SECRET. Set that secret, or put the file "
                f"named 'secret' back in {settings.home}. Nothing was changed.",
                "这个数据库是用另一个 PROOF_SECRET 创建的。"
                f"请设置原来的密钥，或把 secret 文件放回 {settings.home}。数据没有改动。",
            )
    return vault
