"""Working out what connecting or disconnecting changes, and only then changing it."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from proofbar.hosts.connecting.documents import open_document, unusable
from proofbar.hosts.connecting.settings import Setting, value_at, with_settings, without_settings
from proofbar.hosts.connection import CONNECTION_FILE, OWN_FOLDER, Connection
from proofbar.service.runtime.home import make_private, write_bytes

_RECORD_FILE = f"{OWN_FOLDER}/undo.json"


@dataclass(frozen=True)
class Plan:
    settings: Mapping[Path, Sequence[Setting]]
    """In the user's own files."""
    folders: Mapping[Path, Mapping[str, bytes]] = field(default_factory=dict)
    """Folders that are Proofbar's alone, with their files."""


class _Edited(msgspec.Struct):
    original: bytes | None
    settings: list[Setting]


class _Record(msgspec.Struct):
    files: dict[str, _Edited] = {}
    folders: list[str] = []


@dataclass(frozen=True)
class Changes:
    """Only what differs from the disk. A file with no content is deleted."""

    files: dict[Path, bytes | None]
    dropped_folders: list[Path]

    def __bool__(self) -> bool:
        return bool(self.files or self.dropped_folders)


def to_connect(folder: Path, connection: Connection, plan: Plan) -> Changes:
    """Starts from the files as they would be without Proofbar, so a second run replaces the first."""
    record = _record(folder)
    bare = {Path(name): _undone(Path(name), edited) for name, edited in record.files.items()}
    edits, edited = dict(bare), {}
    for file, settings in plan.settings.items():
        original = bare[file] if file in bare else _content(file)
        edited[str(file)] = _Edited(original, list(settings))
        edits[file] = with_settings(file, original or b"", settings)
    own = {root / name: content for root, files in plan.folders.items() for name, content in files.items()}
    own[folder / CONNECTION_FILE] = json.dumps(connection._asdict(), indent=2).encode()
    files: dict[Path, bytes | None] = {file: new for file, new in own.items() if new != _content(file)}
    files |= {file: content for file, content in edits.items() if not _says_the_same(file, content)}
    # The record is written first, so that even an interrupted run can be undone.
    kept = msgspec.json.encode(_Record(edited, list(map(str, plan.folders))))
    return Changes({folder / _RECORD_FILE: kept, **files} if files else {}, [])


def to_disconnect(folder: Path) -> Changes:
    record = _record(folder)
    bare = {Path(name): _undone(Path(name), edited) for name, edited in record.files.items()}
    owned = [*map(Path, record.folders), folder / OWN_FOLDER] if record.files else []
    return Changes(
        {file: content for file, content in bare.items() if content != _content(file)},
        [each for each in owned if each.exists()],
    )


def make(folder: Path, changes: Changes) -> None:
    make_private(folder / OWN_FOLDER)
    for file, content in changes.files.items():
        if content is None:
            file.unlink(missing_ok=True)
        else:
            # Through a symbolic link, for those who keep their settings in a repository.
            write_bytes(file.resolve(), content)
    for dropped in changes.dropped_folders:
        shutil.rmtree(dropped)


def replaced_in(file: Path, settings: Sequence[Setting]) -> list[Setting]:
    tree = open_document(file, _content(file) or b"").tree
    return [
        each for each in settings if not each.listed and value_at(tree, each.path) not in (None, each.value)
    ]


def _undone(file: Path, edited: _Edited) -> bytes | None:
    """Byte for byte what it was if nobody has touched it since; otherwise their changes stay."""
    content, original = _content(file), edited.original or b""
    if content is None or content == with_settings(file, original, edited.settings):
        return content and edited.original
    return without_settings(file, content, edited.settings, original)


def _says_the_same(file: Path, content: bytes | None) -> bool:
    current = _content(file)
    if content is None or current is None or content == current:
        return content == current
    return open_document(file, content).tree == open_document(file, current).tree


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def _record(folder: Path) -> _Record:
    try:
        return msgspec.json.decode(_content(folder / _RECORD_FILE) or b"{}", type=_Record)
    except msgspec.DecodeError:
        raise unusable(
            folder / _RECORD_FILE, "it is damaged, and may be deleted", "文件已损坏，可以删掉"
        ) from None
