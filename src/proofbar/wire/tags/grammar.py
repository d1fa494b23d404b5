"""The spelling of each tag, and whether some text may still become one."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from proofbar.wire.tags.marks import Action

Kind = Literal["aside", "aside_end", "empty", "choice", "reasoning", "reasoning_end"]

# A spelling is a row of atoms, each one character class with a bounded count. That bounds
# the length of a tag, and lets every beginning of it be matched as well as the whole.
_Spelling = tuple[str, ...]
_SPACE = r"\s{0,4}"
_JOINT = (r"\\?", "[_ -]?")
"""Between the words of a tag's name. Some models escape an underscore, as for Markdown."""

# Not ‹ and ›, in which a note quotes what must stay inert.
_LOOKALIKES = {"<": "〈⟨﹤", ">": "〉⟩﹥", '"': "“”„«»「」『』〝〞", "'": "‘’", " ": "\u00a0\u3000"}
_TO_ASCII = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)} | {
    ord(each): sign for sign, lookalikes in _LOOKALIKES.items() for each in lookalikes
}
BRACKETS = {"<": ">", "[": "]", "【": "】", "《": "》"}
"""Those that a choice may stand in. Around other words, all but the first are ordinary punctuation."""
FIRST_CHARACTER = re.compile(f"[{re.escape(''.join(BRACKETS))}◁&]")
"""Where any tag may start."""


def plain(text: str) -> str:
    """Tags are matched in this: full-width and typographic signs as ASCII, one character for one."""
    return text if text.isascii() else text.translate(_TO_ASCII)


@dataclass(frozen=True, slots=True)
class Tag:
    kind: Kind
    length: int


class Grammar:
    def __init__(self, *spellings: tuple[Kind, _Spelling]) -> None:
        self._wholes = [(kind, _compile("".join(atoms))) for kind, atoms in spellings]
        self._any = _compile("|".join("".join(atoms) for _, atoms in spellings))
        self._beginnings = _compile("|".join(_beginnings(atoms) for _, atoms in spellings))

    def tag_at(self, text: str, at: int) -> Tag | None:
        for kind, whole in self._wholes if self._any.match(text, at) else ():
            if found := whole.match(text, at):
                return Tag(kind, len(found[0]))
        return None

    def last_end_in(self, text: str) -> int:
        """Where the last of these tags ends, or 0 with none."""
        return max((found.end() for found in self._any.finditer(plain(text))), default=0)

    def may_become_tag(self, text: str, at: int) -> bool:
        return self._beginnings.fullmatch(text, at) is not None


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


def _beginnings(atoms: _Spelling) -> str:
    return "".join(f"(?:{atom}" for atom in atoms) + ")?" * len(atoms)


# Only the beginning: `choices.py` reads the rest. Inside a JSON string, a slash may follow a backslash.
_CHOICES: list[tuple[Kind, _Spelling]] = [
    ("choice", (*start, " ?", r"\\?", "/?", *"proof", *_JOINT, *action, r"\b", r"\s{0,16}", r"\S"))
    for start in ([f"[{re.escape(''.join(BRACKETS))}]"], "&lt;")
    for action in get_args(Action)
]
_ASIDE = (*"inner", *_JOINT, *"voice", _SPACE)
_TAGS: tuple[tuple[Kind, _Spelling], ...] = (
    ("aside", ("<", " ?", *_ASIDE, ">")),
    ("aside", ("<", *_ASIDE, "[a-z_]{1,12}", "=", r"[^<>\n]{1,40}", ">")),
    ("aside_end", ("<", " ?", "/", *_ASIDE, ">")),
    ("empty", ("<", *_ASIDE, "/", _SPACE, ">")),
    *_CHOICES,
)
# A misspelt end would fold the whole reply away, so inside an aside a near miss is enough.
_LOOSE_ASIDE_END: tuple[Kind, _Spelling] = ("aside_end", (*"</inner", "[a-z_ -]{0,8}", ">"))


def _literal(*texts: str) -> list[_Spelling]:
    return [tuple(map(re.escape, text)) for text in texts]


def _named(start: str) -> list[_Spelling]:
    """Such as <think>, <seed:think>, <Thought>, <reasoning> and <|START_THINKING|>, after its `start`."""
    stems = ("think", "thought", "reason", "scratchpad", "analysis", "reflection", "思考", "思维")
    return [(*_literal(start)[0], "[a-z_:]{0,10}", *stem, "[a-z_链过程]{0,8}", r"\|?", ">") for stem in stems]


# Local models and some relays write reasoning into the reply's text, each in its own spelling.
_REASONING: list[tuple[Kind, _Spelling]] = [
    ("reasoning", spelling)
    for spelling in (
        *_named("<"),
        *_named("<|start"),
        *_named("<|begin"),
        *_literal("[THINK]", "[THINKING]", "◁think▷", "<|channel>thought", "<|channel|>analysis"),
        *_literal("<unused94>", "<|inner_prefix|>", "<|think|>", "<cot>"),
    )
]
_REASONING_ENDS: list[tuple[Kind, _Spelling]] = [
    ("reasoning_end", spelling)
    for spelling in (
        *_named("</"),
        *_named("<|end"),
        *_literal("[/THINK]", "[/THINKING]", "◁/think▷", "<channel|>", "<|channel|>final<|message|>"),
        *_literal("<unused95>", "<|inner_suffix|>", "<|content|>", "[BEGIN FINAL RESPONSE]", "</cot>"),
    )
]

IN_REPLY = Grammar(*_TAGS, *_REASONING, *_REASONING_ENDS)
IN_REASONING = Grammar(*_REASONING_ENDS)
IN_ASIDE = Grammar(*_TAGS, _LOOSE_ASIDE_END, *_REASONING_ENDS)
# Whatever the reply seems to be in, it may all be reasoning that the model's template opened.
IN_CODE = Grammar(*_REASONING, *_REASONING_ENDS)
IN_ASIDE_CODE = Grammar(_LOOSE_ASIDE_END, *_REASONING_ENDS)
# A fold's line breaks would spoil a JSON string, so there an aside stays as it was written.
IN_JSON = Grammar(*_CHOICES)
BESIDE_JSON = Grammar(*_CHOICES, *_REASONING_ENDS)
BEFORE_JSON = Grammar(*_REASONING)
