"""Turns the text of a reply, in pieces of any size, into what the reader sees."""

import re
from dataclasses import dataclass
from typing import Protocol

from proofbar.wire.tags import grammar
from proofbar.wire.tags.choices import LONGEST_TAG, Attributes, Written, read_choice
from proofbar.wire.tags.code import CodeTracker
from proofbar.wire.tags.folds import FOLDS, Style
from proofbar.wire.tags.grammar import Grammar, Kind, Tag
from proofbar.wire.tags.marks import Action, Choice, Marks, counted, marks_of

SPAN_LOOKAHEAD = 200
"""How far past a tag to look for the backtick that would make it inline code."""

_WORDS_AND_GAPS = re.compile(r"(\s+)|\S+")
_BACKTICKS = re.compile(r"`+")
_JSON_START = re.compile(r'\[*\{"|\[+(?:"|-?[0-9.]+,)')
_LEAD_LENGTH = 16
_BESIDE_THE_NAME = re.compile(r"[\W_\d]|start|begin|end")
_MOST_READ = 16


class Menu(Protocol):
    """What the names in tags can mean. It does no I/O, since it is asked while the reply streams."""

    def look_up(self, action: Action, given: Attributes) -> Choice | None: ...

    def link_to(self, pour: Choice) -> str:
        """A Markdown link to a cup poured for the reader."""


@dataclass(frozen=True, slots=True)
class Showing:
    """How tags are shown. `drank`, `ate`, `declined` and `silent` stand in for a reply of only tags."""

    style: Style
    label: str
    drank: str
    declined: str
    silent: str
    continues: bool = False
    """The reply goes on from text that the app already has, so nothing can stand ahead of it."""
    structured: bool = False
    """The request asked for JSON."""
    notes: tuple[str, ...] = ()
    """The notes in the request. The reader does not see a reply repeat one."""
    note_bodies: tuple[str, ...] = ()
    """Their parts about the body, which are known for an echo even without the marker."""
    reads_tags: bool = True
    ate: str = ""
    menu: Menu | None = None
    obeyed: bool = True
    """False when the reply is not the agent's own turn: its tags are hidden, and choose nothing."""


class TagFilter:
    """Filters one block of text. Only what may still become a tag waits for the next piece."""

    def __init__(self, showing: Showing) -> None:
        self.choices: list[Choice] = []
        self._showing = showing
        self._fold = FOLDS[showing.style]
        self._code = CodeTracker()
        self._held = ""
        self._out: list[str] = []
        self._last_shown = "\n\n"
        self._unclosed: Choice | None = None
        self._stand_ins: tuple[str, ...] = ()
        self._asides = 0
        self._gap = ""
        self._saw_tag = self._spoke = self._linked = False
        self._in_reasoning = self._in_aside = self._fold_open = self._after_fold = False
        self._lead = ""
        """The reply's first characters without white space, which tell JSON from prose."""
        self._openings: dict[str, int | None] = {}
        """Reasoning tags that are open, by name: the count of earlier choices, or None at the start."""
        self._unopened = ""
        """The name of a reasoning tag that ended without having begun."""
        self._reasoning_is_over = False
        self._fold_start = self._reply_start = 0
        self._hoisted: list[str] | None = None

    @property
    def pending(self) -> bool:
        """Whether `end` would give any more text."""
        return bool(self._held or self._links()) or self._fold_open or (self._saw_tag and not self._spoke)

    @property
    def marks(self) -> Marks:
        quotes = self._asides if self._showing.style == "quote" else 0
        return marks_of(self.choices, quotes, self._stand_ins)

    @property
    def _is_json(self) -> bool:
        return self._showing.structured or _JSON_START.match(self._lead) is not None

    def feed(self, text: str) -> str:
        self._scan(self._held + text, final=False)
        return self._drain()

    def whole(self, text: str) -> str:
        """For a text that is not streamed. Its asides stand first, wherever the model wrote them."""
        if grammar.IN_REASONING.last_end_in(text):
            trial = TagFilter(self._showing)
            trial.feed(text)
            if trial._unopened:
                self._in_reasoning, self._openings = True, {trial._unopened: None}
        self._held, self._hoisted = text, None if self._showing.continues else []
        return self.end()

    def end(self) -> str:
        self._scan(self._held, final=True)
        self._end_aside()
        for link in self._links():
            self._pass(self._paragraph_break() + link)
            self._linked = True
        if self._saw_tag and not self._spoke:
            self._stand_ins = (self._stand_in(),)
            self._pass(self._stand_ins[0])
        if self._hoisted:
            ahead, reply = "".join(self._out[: self._reply_start]), "".join(self._out[self._reply_start :])
            self._out = [
                ahead.rstrip(),
                "\n\n" if ahead else "",
                *self._hoisted,
                reply.lstrip("\r\n").rstrip(),
            ]
        return self._drain()

    def _scan(self, text: str, *, final: bool) -> None:
        at, plain = 0, grammar.plain(text)
        while found := grammar.FIRST_CHARACTER.search(plain, at):
            bracket = found.start()
            self._pass(text[at:bracket])
            tag = self._tag_at(text, plain, bracket, final=final)
            if tag is True:
                self._held = text[bracket:]
                return
            at = bracket + (tag.length if tag else 1)
            if not tag:
                self._pass(text[bracket])
            elif isinstance(tag, Written):
                self._read_choice(tag)
            elif tag.kind in ("reasoning", "reasoning_end"):
                self._follow_reasoning(tag.kind, text[bracket:at])
            else:
                self._follow_aside(tag.kind)
        self._pass(text[at:])
        self._held = ""

    def _tag_at(self, text: str, plain: str, at: int, *, final: bool) -> Tag | Written | bool:
        """The tag that starts here. Otherwise, whether more text is needed to tell."""
        if (expected := self._grammar()) is None:
            return False
        tag: Tag | Written | bool | None = expected.tag_at(plain, at)
        if not isinstance(tag, Tag):
            return not final and expected.may_become_tag(plain, at)
        if tag.kind == "choice":
            after_word = self._last_shown.rstrip(" ")[-1:].isalnum()
            ahead = text[at : at + LONGEST_TAG]
            tag = read_choice(ahead, final=final, in_json=self._is_json, after_word=after_word)
        elif (self._in_aside and tag.kind == "aside_end") or expected is grammar.IN_CODE:
            return tag
        if isinstance(tag, bool) or not self._code.span:
            return tag
        # After a backtick, this is code only if another follows: (´・ω・`) opens nothing.
        line, newline, _ = text[at + tag.length : at + tag.length + SPAN_LOOKAHEAD].partition("\n")
        seen_all = final or bool(newline) or len(line) == SPAN_LOOKAHEAD
        runs = _BACKTICKS.findall(line if seen_all else line.rstrip("`"))
        if self._code.span in map(len, runs):
            return False
        return tag if seen_all else True

    def _grammar(self) -> Grammar | None:
        if self._in_reasoning:
            return grammar.IN_REASONING
        if self._is_json:
            # Some models reason aloud even ahead of JSON.
            if not self._spoke:
                return grammar.BEFORE_JSON
            # No JSON string holds a line break.
            may_be_in_string = self._lead.startswith(("{", "[", '"', "`")) and self._last_shown[-1] != "\n"
            return grammar.IN_JSON if may_be_in_string else grammar.BESIDE_JSON
        if not self._code.in_block():
            return grammar.IN_ASIDE if self._in_aside else grammar.IN_REPLY
        if self._in_aside:
            return grammar.IN_ASIDE_CODE
        # A tag in quotes is the code's own, as in split("</think>").
        return None if self._last_shown[-1] in "\"'`" else grammar.IN_CODE

    def _follow_aside(self, kind: Kind) -> None:
        self._saw_tag, self._code.span = True, 0
        # Models also repeat the opening tag where they mean to close it.
        opens = kind == "aside" and not self._fold_open
        if kind != "empty":
            self._end_aside()
            self._in_aside = opens

    def _follow_reasoning(self, kind: Kind, tag: str) -> None:
        """Reasoning that opens the reply passes as written. Other reasoning is known only by its end.

        Its opening tag was in the prefill or the model's template, or might have been a mere mention.
        """
        name = _BESIDE_THE_NAME.sub("", tag.lower())
        if kind == "reasoning":
            self._in_reasoning = not (self._spoke or self._saw_tag)
            self._openings[name] = None if self._in_reasoning else len(self.choices)
            self._show(tag)
            return
        was_opened, choices_before = name in self._openings, self._openings.pop(name, None)
        if choices_before is None and self._reasoning_is_over and not self._in_reasoning:
            self._pass(tag)
            return
        del self.choices[choices_before or 0 :]
        self._end_aside()
        self._show(tag)
        self._after_fold, self._unclosed = False, None
        if choices_before is None:
            if not (was_opened or self._in_reasoning):
                self._unopened = name
            # An end by another name may belong to a tag inside the reasoning, so the real one may follow.
            self._reasoning_is_over = was_opened or not self._in_reasoning
            self._in_reasoning = self._saw_tag = self._spoke = False
            self._code, self._lead, self._reply_start = CodeTracker(), "", len(self._out)

    def _read_choice(self, tag: Written) -> None:
        self._saw_tag, self._code.span = True, 0
        given, menu, choice = tag.given, self._showing.menu, None
        if given.name or given.kind:
            choice = menu.look_up(tag.action, given) if menu else None
        elif tag.form == "closing":
            choice = self._unclosed if self._unclosed and self._unclosed.kind == tag.action else None
        elif given.mouths != 0 and tag.action != "pour":
            # With nothing named, a tag that is never closed may be a mere mention.
            self._unclosed = Choice(tag.action, given.mouths)
            choice = self._unclosed if tag.form == "whole" else None
        is_new = choice and len(self.choices) < _MOST_READ and not any(map(choice.repeats, self.choices))
        if choice and is_new and self._showing.obeyed:
            self.choices.append(choice)
        were_prose = choice and choice.answers_a_cup and not choice.cup
        if tag.is_in_sentence or were_prose:
            self._pass(tag.words)

    def _stand_in(self) -> str:
        lines = {"drink": self._showing.drank, "eat": self._showing.ate, "decline": self._showing.declined}
        first = next((choice for choice in counted(self.choices) if not choice.unknown), None)
        return (first and lines.get(first.kind)) or self._showing.silent

    def _links(self) -> list[str]:
        """A line for each cup that the reply pours for the reader. It would spoil JSON."""
        menu = self._showing.menu
        if menu is None or self._linked or self._is_json:
            return []
        return [
            menu.link_to(choice) for choice in counted(self.choices) if choice.kind == "pour" and choice.cup
        ]

    def _pass(self, text: str) -> None:
        if self._in_reasoning:
            self._show(text)
            return
        if self._in_aside:
            self._code.read(text)
            self._pass_aside(text)
            return
        if self._after_fold:
            text = text.lstrip()
        if text.strip():
            self._spoke, self._after_fold = True, False
        if len(self._lead) < _LEAD_LENGTH:
            self._lead = (self._lead + "".join(text.split()))[:_LEAD_LENGTH]
        self._code.read(text)
        self._show(text)

    def _pass_aside(self, text: str) -> None:
        """White space waits for the next word, since italics cannot start or end on it."""
        for piece in _WORDS_AND_GAPS.finditer(text):
            if piece[1]:
                gap = self._gap + piece[1]
                self._gap = "\n" * min(gap.count("\n"), 2) or gap[0]
                continue
            if self._fold_open:
                breaks = {"\n": self._fold.line_break, "\n\n": self._fold.paragraph_break}
                self._show(breaks.get(self._gap, self._gap))
            else:
                self._show(self._paragraph_break())
                self._fold_start = len(self._out)
                self._show(self._fold.open(self._showing.label))
                self._fold_open = True
                self._asides += 1
            self._gap = ""
            self._show(self._fold.escape(piece[0], after=self._last_shown[-1]))

    def _end_aside(self) -> None:
        if self._fold_open:
            self._show(self._fold.closing + "\n\n")
            self._after_fold = True
            if self._hoisted is not None and not self._spoke:
                self._reply_start = len(self._out)
            elif self._hoisted is not None:
                self._hoisted += self._out[self._fold_start :]
                del self._out[self._fold_start :]
        if self._in_aside:
            self._code = CodeTracker()
        self._in_aside = self._fold_open = False

    def _paragraph_break(self) -> str:
        newlines = len(self._last_shown) - len(self._last_shown.rstrip("\n"))
        return "\n" * (2 - newlines)

    def _show(self, text: str) -> None:
        self._out.append(text)
        self._last_shown = (self._last_shown + text[-2:])[-2:]

    def _drain(self) -> str:
        shown = "".join(self._out)
        self._out.clear()
        return shown
