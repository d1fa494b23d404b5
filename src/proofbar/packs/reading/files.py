"""Finding and reading the files of a pack."""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofbar.packs.reading.problems import BrokenPack, Mistake, Problem

MOST_FILES = 200
MOST_BYTES = 2_000_000
DEEPEST_FOLDER = 4

Table = dict[str, Any]
Stamp = tuple[tuple[str, int, int], ...]


@dataclass(frozen=True)
class Source:
    """One file of a pack."""

    name: str
    """Its path, from the pack's own folder name on."""
    text: str


def stamp_of(folder: str) -> Stamp:
    """Changes whenever a pack's files do. It costs one look at each file and reads none."""
    try:
        return tuple((path, stat.st_mtime_ns, stat.st_size) for path, stat in _toml_files(folder))
    except OSError:
        return ()


def read_sources(folder: Path) -> list[Source]:
    try:
        files = sorted(_toml_files(str(folder)))
    except OSError as error:
        raise _unreadable(str(folder), error) from error
    if not files:
        raise broken(str(folder), "This folder holds no .toml file.", "这个文件夹里没有 .toml 文件。")
    if len(files) > MOST_FILES or sum(stat.st_size for _, stat in files) > MOST_BYTES:
        raise broken(
            str(folder),
            f"A pack may have {MOST_FILES} files and {MOST_BYTES // 10**6} MB of TOML at most.",
            f"一个内容包最多 {MOST_FILES} 个文件、{MOST_BYTES // 10**6} MB。",
        )
    return [_read(Path(path), Path(path).relative_to(folder.parent).as_posix()) for path, _ in files]


def parse(source: Source) -> Table:
    try:
        return tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise broken(
            source.name,
            f"This is not valid TOML: {error}. Spaces, quotes and brackets must be the plain kind.",
            f"不是合法的 TOML：{error}。空格、引号、逗号和括号都要用英文半角的。",
        ) from error


def broken(file: str, en: str, zh: str) -> BrokenPack:
    return BrokenPack([Problem(file, Mistake((), en, zh))])


def _toml_files(folder: str, depth: int = 0) -> Iterator[tuple[str, os.stat_result]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.name.lower().endswith(".toml") and entry.is_file():
                yield entry.path, entry.stat()
            elif depth < DEEPEST_FOLDER and entry.is_dir():
                yield from _toml_files(entry.path, depth + 1)


def _read(path: Path, name: str) -> Source:
    try:
        return Source(name, path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise broken(
            name,
            'This file is not UTF-8. Choose "Save as" in your editor, with the encoding UTF-8.',
            "这个文件不是 UTF-8 编码。请在编辑器里选“另存为”，编码选 UTF-8。",
        ) from error
    except OSError as error:
        raise _unreadable(name, error) from error


def _unreadable(name: str, error: OSError) -> BrokenPack:
    return broken(name, f"Cannot read this ({error.strerror}).", f"无法读取（{error.strerror}）。")
