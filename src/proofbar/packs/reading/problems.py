"""Mistakes in a pack, and how they are told."""

import difflib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from proofbar.refusal import Refusal

MOST_MISTAKES = 50
"""How many are told at once."""

Key = tuple[str | int, ...]


@dataclass(frozen=True)
class Mistake:
    """Something wrong at one key of the merged pack."""

    at: Key
    en: str
    zh: str
    nearest: str | None = None


@dataclass(frozen=True)
class Problem:
    """A mistake, traced to its file."""

    file: str
    mistake: Mistake

    @property
    def key(self) -> str:
        return dotted(self.mistake.at)

    def cause(self, language: str = "en") -> str:
        nearest = self.mistake.nearest
        if language.startswith("zh"):
            return self.mistake.zh + (f"是不是想写 {nearest}？" if nearest else "")
        return self.mistake.en + (f" Did you mean {nearest}?" if nearest else "")

    def line(self, language: str = "en") -> str:
        return ": ".join(filter(None, (self.file, self.key, self.cause(language))))


class BrokenPack(Refusal):
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = tuple(problems[:MOST_MISTAKES])
        en, zh = ("\n".join(problem.line(language) for problem in self.problems) for language in ("en", "zh"))
        super().__init__("invalid", en, zh, field="pack")


def unknown(at: Key, name: str, known: Iterable[str], en: str, zh: str) -> Mistake:
    """`en` and `zh` say what kind of thing the name should have been."""
    return Mistake(at, f'There is no {en} "{name}".', f"没有叫“{name}”的{zh}。", nearest_to(name, known))


def nearest_to(name: str, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name[:100].lower(), list(known), n=1, cutoff=0.5)), None)


def dotted(key: Key) -> str:
    """A key as TOML spells it. Items of a list count from 1, as people do."""
    return "".join(map(_spelt, key)).removeprefix(".")


def _spelt(part: str | int) -> str:
    if isinstance(part, int):
        return f"[{part + 1}]"
    return "." + (part if re.fullmatch(r"[\w-]+", part, re.ASCII) else json.dumps(part, ensure_ascii=False))
