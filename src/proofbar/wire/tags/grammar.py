"""The spelling of each tag, and whether some text may still become one."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from proofbar.wire.tags.marks import Action

Kind = Literal[
    "aside", "aside_end", "empty", "choice", "choice_start", "choice_end", "attributes",
    "reasoning", "reasoning_end",
]  # fmt: skip

# A spelling is a row of atoms, each one character class with a bounded count. That bounds
# the length of a tag, and lets every beginning of it be matched as well as the whole.
_Spelling = tuple[str, ...]
_SPACE = r"\s{0,4}"
_END = (_SPACE, ">")
# Inside a JSON string, a slash may follow a backslash.
_SELF_END = (_SPACE, r"\\?", "/", _SPACE, ">")

FIRST_CHARACTER = re.compile(r"[<\[◁]")
"""Where any tag may start."""


@dataclass(frozen=True, slots=True)
class Tag:
    kind: Kind
    text: str


class Grammar:
    def __init__(self, *spellings: tuple[Kind, _Spelling]) -> None:
        self._wholes = [(kind, _compile("".join(atoms))) for kind, atoms in spellings]
        self._any = _compile("|".join("".join(atoms) for _, atoms in spellings))
        self._beginnings = _compile("|".join(_beginnings(atoms) for _, atoms in spellings))

    def tag_at(self, text: str, at: int) -> Tag | None:
        for kind, whole in self._wholes if self._any.match(text, at) else ():
            if found := whole.match(text, at):
                return Tag(kind, found[0])
        return None

    def is_in(self, text: str) -> bool:
        return self._any.search(text) is not None

    def may_become_tag(self, text: str, at: int) -> bool:
        return self._beginnings.fullmatch(text, at) is not None


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


def _beginnings(atoms: _Spelling) -> str:
    return "".join(f"(?:{atom}" for atom in atoms) + ")?" * len(atoms)


def _spellings_of(name: str) -> list[tuple[Kind, _Spelling]]:
    return [
        ("choice", (*f"<{name}", *_SELF_END)),
        ("choice_start", (*f"<{name}", *_END)),
        ("choice_end", (*f"</{name}", *_END)),
        # Only the beginning: `attributes.py` finds where such a tag ends.
        ("attributes", (*f"<{name}", r"\s{1,4}", r"[^\s/\\<>]")),
    ]


_TAGS: tuple[tuple[Kind, _Spelling], ...] = (
    ("aside", (*"<inner_voice", *_END)),
    ("aside_end", (*"</inner_voice", *_END)),
    ("empty", (*"<inner_voice", *_SELF_END)),
    *(spelling for action in get_args(Action) for spelling in _spellings_of(f"proof_{action}")),
)
# A misspelt end would fold the whole reply away, so inside an aside a near miss is enough.
_LOOSE_ASIDE_END: tuple[Kind, _Spelling] = ("aside_end", (*"</inner", "[a-z_ -]{0,8}", ">"))


def _literal(*texts: str) -> list[_Spelling]:
    return [tuple(map(re.escape, text)) for text in texts]


def _named(start: str) -> list[_Spelling]:
    """Such as <think>, <seed:think>, <Thought>, <reasoning> and <|START_THINKING|>, after its `start`."""
    stems = ("think", "thought", "reason", "scratchpad", "analysis", "reflection", "思考")
    return [(*_literal(start)[0], "[a-z_:]{0,10}", *stem, "[a-z_]{0,8}", r"\|?", ">") for stem in stems]


# Local models and some relays write reasoning into the reply's text, each in its own spelling.
_REASONING: list[tuple[Kind, _Spelling]] = [
    ("reasoning", spelling)
    for spelling in (
        *_named("<"),
        *_named("<|start"),
        *_named("<|begin"),
        *_literal("[THINK]", "[THINKING]", "◁think▷", "<|channel>thought", "<|channel|>analysis"),
        *_literal("<unused94>", "<|inner_prefix|>", "<|think|>"),
    )
]
_REASONING_ENDS: list[tuple[Kind, _Spelling]] = [
    ("reasoning_end", spelling)
    for spelling in (
        *_named("</"),
        *_named("<|end"),
        *_literal("[/THINK]", "[/THINKING]", "◁/think▷", "<channel|>", "<|channel|>final<|message|>"),
        *_literal("<unused95>", "<|inner_suffix|>", "<|content|>", "[BEGIN FINAL RESPONSE]"),
    )
]

IN_REPLY = Grammar(*_TAGS, *_REASONING, *_REASONING_ENDS)
IN_REASONING = Grammar(*_REASONING_ENDS)
IN_ASIDE = Grammar(*_TAGS, _LOOSE_ASIDE_END, *_REASONING_ENDS)
IN_ASIDE_CODE = Grammar(_LOOSE_ASIDE_END)
# A fold's line breaks would spoil a JSON string, so there an aside stays as it was written.
_CHOICES = [tag for tag in _TAGS if tag[0] not in ("aside", "aside_end", "empty")]
IN_JSON = Grammar(*_CHOICES)
# Prose where JSON was asked for may be reasoning that the model's template opened.
INSTEAD_OF_JSON = Grammar(*_CHOICES, *_REASONING_ENDS)
BEFORE_JSON = Grammar(*_REASONING)
