"""The spelling of each tag, and whether some text may still become one."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "aside", "aside_end", "empty", "drink", "drink_start", "drink_end",
    "decline", "decline_start", "decline_end", "reasoning", "reasoning_end",
]  # fmt: skip

# A spelling is a row of atoms, each one character class with a bounded count. That bounds
# the length of a tag, and lets every beginning of it be matched as well as the whole.
_Spelling = tuple[str, ...]
_SPACE = r"\s{0,4}"
_QUOTE = "[\"'“”‘’]?"
_MOUTHS = (r"\s{1,4}", *"mouths", _SPACE, "=", _SPACE, _QUOTE, "(?P<mouths>[0-9０-９]{1,3})", _QUOTE)
_END = (_SPACE, ">")
_SELF_END = (_SPACE, "/", _SPACE, ">")


@dataclass(frozen=True, slots=True)
class Tag:
    kind: Kind
    text: str
    mouths: int | None


class Grammar:
    def __init__(self, *spellings: tuple[Kind, _Spelling]) -> None:
        self._wholes = [(kind, _compile("".join(atoms))) for kind, atoms in spellings]
        self._beginnings = _compile("|".join(_beginnings(atoms) for _, atoms in spellings))

    def tag_at(self, text: str, at: int) -> Tag | None:
        for kind, whole in self._wholes:
            if found := whole.match(text, at):
                mouths = found.groupdict().get("mouths")
                return Tag(kind, found[0], int(mouths) if mouths else None)
        return None

    def may_become_tag(self, text: str, at: int) -> bool:
        return self._beginnings.fullmatch(text, at) is not None


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


def _beginnings(atoms: _Spelling) -> str:
    return "".join(f"(?:{atom.replace('?P<mouths>', '?:')}" for atom in atoms) + ")?" * len(atoms)


_TAGS: tuple[tuple[Kind, _Spelling], ...] = (
    ("aside", (*"<inner_voice", *_END)),
    ("aside_end", (*"</inner_voice", *_END)),
    ("empty", (*"<inner_voice", *_SELF_END)),
    ("drink", (*"<proof_drink", *_SELF_END)),
    ("drink", (*"<proof_drink", *_MOUTHS, *_SELF_END)),
    ("drink_start", (*"<proof_drink", *_END)),
    ("drink_start", (*"<proof_drink", *_MOUTHS, *_END)),
    ("drink_end", (*"</proof_drink", *_END)),
    ("decline", (*"<proof_decline", *_SELF_END)),
    ("decline_start", (*"<proof_decline", *_END)),
    ("decline_end", (*"</proof_decline", *_END)),
)
# A misspelt end would fold the whole reply away, so inside an aside a near miss is enough.
_LOOSE_ASIDE_END: tuple[Kind, _Spelling] = ("aside_end", (*"</inner", "[a-z_ -]{0,8}", ">"))
# Local models write their reasoning into the reply text, at its very start.
_REASONING_NAMES = ("think", "thinking", "thought")

IN_REPLY = Grammar(*_TAGS)
AT_START = Grammar(*_TAGS, *(("reasoning", tuple(f"<{name}>")) for name in _REASONING_NAMES))
IN_REASONING = Grammar(*(("reasoning_end", tuple(f"</{name}>")) for name in _REASONING_NAMES))
IN_ASIDE = Grammar(*_TAGS, _LOOSE_ASIDE_END)
IN_ASIDE_CODE = Grammar(_LOOSE_ASIDE_END)
