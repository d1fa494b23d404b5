"""Putting single settings into a user's file, and taking them out while leaving the rest."""

from collections.abc import MutableMapping, MutableSequence, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofbar.hosts.connecting.documents import Tree, open_document, unusable


@dataclass(frozen=True)
class Setting:
    path: tuple[str, ...]
    value: Any
    listed: bool = False
    """The value joins the list at `path`, beside the user's own entries."""
    sign: str = ""
    """Words by which such an entry is known again after the user has edited it."""

    def matches(self, found: Any) -> bool:
        ours = self.path[-1] == "proofbar" or (self.sign and self.sign in str(found))
        return bool(ours or found == self.value)


def with_settings(file: Path, content: bytes, settings: Sequence[Setting]) -> bytes:
    document = open_document(file, content)
    for setting in settings:
        holder = document.tree
        for depth in range(1, len(setting.path)):
            holder = _child(file, holder, setting.path[:depth], {})
        if not setting.listed:
            holder[setting.path[-1]] = document.fitted(setting.value)
        elif not any(map(setting.matches, entries := _child(file, holder, setting.path, []))):
            entries.append(setting.value)
    saved = document.saved()
    # A layout that the library cannot write back must stop us here, not the host at its next start.
    if open_document(file, saved).tree.keys() != document.tree.keys():
        raise unusable(file, "its layout is too unusual to edit safely", "写法比较特殊，自动修改不安全")
    return saved


def without_settings(file: Path, content: bytes, settings: Sequence[Setting], original: bytes) -> bytes:
    """Each goes back to what `original` had, unless the user has since chosen a value of their own."""
    document, before = open_document(file, content), open_document(file, original).tree
    for setting in settings:
        *above, name = setting.path
        found, earlier = value_at(document.tree, setting.path), value_at(before, setting.path)
        if setting.listed and isinstance(found, MutableSequence):
            for index in reversed(range(len(found))):
                if setting.matches(found[index]) and not any(map(setting.matches, earlier or ())):
                    del found[index]
        elif found is not None and not setting.listed and setting.matches(found):
            if earlier is None:
                del value_at(document.tree, above)[name]
            else:
                value_at(document.tree, above)[name] = earlier
        _drop_empty(document.tree, before, setting.path)
    return document.saved()


def value_at(tree: Tree, path: Sequence[str]) -> Any:
    found: Any = tree
    for name in path:
        found = found.get(name) if isinstance(found, MutableMapping) else None
    return found


def _child(file: Path, holder: Tree, path: Sequence[str], empty: dict[str, Any] | list[Any]) -> Any:
    if holder.get(path[-1]) in (None, ""):
        holder[path[-1]] = empty
    if not isinstance(holder[path[-1]], MutableMapping if isinstance(empty, dict) else MutableSequence):
        name = ".".join(path)
        english, chinese = (
            ("a group of settings", "一组设置") if isinstance(empty, dict) else ("a list", "列表")
        )
        raise unusable(file, f"“{name}” should be {english}", f"“{name}”应该是{chinese}")
    return holder[path[-1]]


def _drop_empty(tree: Tree, before: Tree, path: Sequence[str]) -> None:
    for depth in range(len(path), 0, -1):
        if value_at(tree, path[:depth]) in ({}, []) and value_at(before, path[:depth]) is None:
            del value_at(tree, path[: depth - 1])[path[depth - 1]]
