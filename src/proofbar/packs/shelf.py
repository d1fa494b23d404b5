"""The packs of a running server. An edit takes effect at once, and a broken one changes nothing."""

import contextlib
import logging
import os
import threading
from dataclasses import dataclass
from pathlib import Path

import msgspec

from proofbar.packs.model import DEFAULT, Pack
from proofbar.packs.reading.files import Source, Stamp, stamp_of
from proofbar.packs.reading.loading import builtin_pack, folders_by_name, load, rebuild
from proofbar.packs.reading.problems import BrokenPack, Problem, unknown

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Entry:
    pack: Pack | None
    """The last version that loaded."""
    problems: tuple[Problem, ...]
    stamps: dict[str, Stamp]
    """The owner's folders that it depends on, or would if they were there."""


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._entries: dict[str, _Entry] = {}
        self._loading = threading.Lock()

    def get(self, name: str) -> Pack:
        """The newest version that loads, or the built-in pack if none ever has."""
        return (name != DEFAULT and self._entry(name).pack) or builtin_pack()

    def names(self) -> list[str]:
        """The packs that an agent can be given."""
        return [name for name in folders_by_name(self._folder) if name == DEFAULT or self._entry(name).pack]

    def problems(self) -> dict[str, tuple[Problem, ...]]:
        """What is wrong with each pack that is on the shelf, or is gone but has been asked for."""
        entries = {name: self._entry(name) for name in folders_by_name(self._folder) if name != DEFAULT}
        gone = {name: self._entry(name) for name in list(self._entries) if name not in entries}
        return {name: entry.problems for name, entry in (entries | gone).items() if entry.problems}

    def _entry(self, name: str) -> _Entry:
        if entry := self._unchanged(name):
            return entry
        with self._loading:
            entry = self._entries[name] = self._unchanged(name) or self._load(name)
            return entry

    def _unchanged(self, name: str) -> _Entry | None:
        entry = self._entries.get(name)
        return (
            entry if entry and all(stamp_of(each) == stamp for each, stamp in entry.stamps.items()) else None
        )

    def _load(self, name: str) -> _Entry:
        stamps: dict[str, Stamp] = {}

        # Stamped before it is read, so that an edit during the read is seen next time.
        def watch(pack: str) -> None:
            if pack != DEFAULT:
                folder = str(self._folder / pack)
                stamps.setdefault(folder, stamp_of(folder))

        watch(name)
        try:
            known = folders_by_name(self._folder)
            if name not in known:
                raise BrokenPack([Problem(str(self._folder), unknown((), name, known, "pack", "内容包"))])
            loaded = load(known[name], self._folder, watch)
        except BrokenPack as error:
            log.warning("The pack %s does not load, so nothing of it has changed:\n%s", name, error)
            running = self._entries.get(name)
            return _Entry(running.pack if running else self._last_good(name), error.problems, stamps)
        if any(stamps.values()):
            self._keep(name, loaded.sources)
        return _Entry(loaded.pack, (), stamps)

    def _copy_of(self, name: str) -> Path:
        return self._folder / ".last-good" / f"{name}.json"

    def _keep(self, name: str, sources: list[list[Source]]) -> None:
        """A copy on disk, so that a restart in the middle of an edit does not change the character."""
        copy = self._copy_of(name)
        draft = copy.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):  # A read-only shelf still serves.
            copy.parent.mkdir(exist_ok=True)
            draft.write_bytes(msgspec.json.encode(sources))
            draft.replace(copy)

    def _last_good(self, name: str) -> Pack | None:
        try:
            return rebuild(msgspec.json.decode(self._copy_of(name).read_bytes(), type=list[list[Source]]))
        except (OSError, msgspec.DecodeError, BrokenPack):
            return None
