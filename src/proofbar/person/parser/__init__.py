"""Finds what the writer of a message says of their own state, now.

Standard library and relative imports only: this folder is copied whole into the Hermes plugin.
"""

from .message import normalise, parse
from .reading import (
    DIMENSIONS,
    PARSER_VERSION,
    TARGET_LABELS,
    Band,
    Dimension,
    Direction,
    Reading,
    Report,
    TargetLabel,
    Transition,
    ValueKind,
)
from .wrappers import own_words

__all__ = [
    "DIMENSIONS",
    "PARSER_VERSION",
    "TARGET_LABELS",
    "Band",
    "Dimension",
    "Direction",
    "Reading",
    "Report",
    "TargetLabel",
    "Transition",
    "ValueKind",
    "normalise",
    "own_words",
    "parse",
]
