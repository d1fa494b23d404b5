"""The line that a note starts with. The Hermes plugin copies this file, so it imports nothing of ours."""

from typing import Literal, get_args

Marker = Literal["[Proof state]", "[Proof 状态]"]
MARKERS: tuple[str, ...] = get_args(Marker)
