"""Follows Markdown as it streams, just far enough to know where code is."""

import re

_PIECES = re.compile(r"[`~\n]|[ \t\r]+|[^`~\n \t\r][^`~\n]*")
_FENCE_LENGTH = 3
_CODE_INDENT = 4


class CodeTracker:
    def __init__(self) -> None:
        self.span = 0
        """The number of backticks that would close the inline code begun on this line."""
        self._fence = ("", 0)
        self._fence_closing = False
        self._run = ("", 0)
        self._run_leads_line = False
        self._line_blank = True
        self._indent = 0
        self._may_be_indented = False

    def read(self, text: str) -> None:
        for piece in _PIECES.findall(text):
            if piece == self._run[0]:
                self._run = (piece, self._run[1] + 1)
                continue
            self._end_run()
            if piece == "\n":
                self._end_line()
            elif piece[0] in " \t\r":
                self._indent += self._line_blank * (piece.count(" ") + _CODE_INDENT * piece.count("\t"))
            else:
                if piece in "`~":
                    self._run, self._run_leads_line = (piece, 1), self._line_blank
                self._line_blank = self._fence_closing = False

    def in_block(self) -> bool:
        """Whether a `<` that comes next stands in a code block."""
        self._end_run()
        return bool(self._fence[1]) or self.span >= _FENCE_LENGTH or self._indented

    @property
    def _indented(self) -> bool:
        return self._may_be_indented and self._indent >= _CODE_INDENT

    def _end_run(self) -> None:
        (sign, length), self._run = self._run, ("", 0)
        if not length:
            return
        if self._fence[1]:
            self._fence_closing = sign == self._fence[0] and length >= self._fence[1]
        elif sign == "`":
            self.span = 0 if length == self.span else self.span or length
        elif self._run_leads_line and length >= _FENCE_LENGTH:
            self._fence = (sign, length)

    def _end_line(self) -> None:
        if self._fence_closing:
            self._fence = ("", 0)
        elif self.span >= _FENCE_LENGTH:
            # Models also open a fence after a list marker or at the end of a sentence.
            self._fence = ("`", self.span)
        self._may_be_indented = self._line_blank or self._indented
        self.span = self._indent = 0
        self._line_blank, self._fence_closing = True, False
