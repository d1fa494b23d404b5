"""Finds what the writer of a message says of their own state, now.

Standard library and relative imports only: this folder is copied whole into the Hermes plugin.
"""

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
]
