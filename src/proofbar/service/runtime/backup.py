"""Backups. A backup is itself a SQLite store, so an old one upgrades as any store does."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from proofbar.refusal import Refusal
from proofbar.service.runtime import home
from proofbar.service.runtime.context import Context, open_store
from proofbar.service.runtime.settings import Settings
from proofbar.store import copying
from proofbar.store.database import Store
from proofbar.store.migrate import migrate
from proofbar.store.tables import agents


def back_up(ctx: Context, path: Path) -> int:
    """One moment of the store, with the secret, the owner's key and the owner's packs. Returns the rows."""
    folder = ctx.settings.home
    files = {home.SECRET: ctx.vault.secret.encode()}
    for file in (folder / home.OWNER_KEY, *(folder / "packs").rglob("*.toml")):
        if file.is_file():
            files[file.relative_to(folder).as_posix()] = file.read_bytes()
    if path.exists():
        raise Refusal(
            "conflict", f"{path} already exists. Choose another name.", f"{path} 已经存在，请换个文件名。"
        )
    with home.file_errors(path), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / "backup"
        draft.touch(mode=0o600)
        with contextlib.closing(Store(f"sqlite:///{draft}")) as copy:
            migrate(copy)
            with ctx.store.read() as source, copy.write() as target:
                copying.hold_snapshot(source)
                rows = copying.replace_rows(source, target)
                copying.attach_files(target, files)
        draft.replace(path)
    return rows


def restore(settings: Settings, path: Path, *, replace: bool) -> int:
    """Fill the store that `settings` names. Everything is checked before anything is changed."""
    with contextlib.closing(open_store(settings)) as store, _opened(path, settings.home) as (copy, files):
        if settings.secret and settings.secret.encode() != files[home.SECRET]:
            raise Refusal(
                "conflict",
                "This backup was made under another PROOF_SECRET. Unset it, and the backup's own is used.",
                "这份备份用的是另一个 PROOF_SECRET。请先取消这个环境变量，就会使用备份里的密钥。",
            )
        migrate(store)
        with copy.read() as source, store.write() as target:
            if not replace and agents.oldest(target, 1):
                raise Refusal(
                    "conflict",
                    "This store already has companions. "
                    "Restore into an empty one, or add --replace to discard them.",
                    "这个数据库里已经有伙伴了。请恢复到空数据库，或加上 --replace 丢弃现有数据。",
                )
            rows = copying.replace_rows(source, target)
        for name, content in files.items():
            home.write_bytes(settings.home / name, content)
    return rows


@contextlib.contextmanager
def _opened(path: Path, folder: Path) -> Iterator[tuple[Store, dict[str, bytes]]]:
    """Works on a copy, since opening and upgrading both write."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        with home.file_errors(path):
            draft = shutil.copyfile(path, Path(scratch) / "backup")
        with contextlib.closing(Store(f"sqlite:///{draft}")) as copy:
            try:
                with copy.read() as tx:
                    files = copying.attached_files(tx)
            except Refusal:
                files = {}
            if home.SECRET not in files or not all(_is_ours(folder, name) for name in files):
                raise Refusal(
                    "invalid",
                    f"{path} is not a Proofbar backup, or it is damaged.",
                    f"{path} 不是 Proofbar 的备份，或者已经损坏。",
                )
            migrate(copy)
            yield copy, files


def _is_ours(folder: Path, name: str) -> bool:
    in_packs = (folder / name).resolve().is_relative_to((folder / "packs").resolve())
    return name in (home.SECRET, home.OWNER_KEY) or in_packs
