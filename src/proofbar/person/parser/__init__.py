"""Finds what the writer of a message says of their own state, now.

Standard library and relative imports only: this folder is copied whole into the Hermes plugin.
"""

from .message import normalise, parse, read
from .reading import (
    DIMENSIONS,
    GOOD_STATES,
    LABELS,
    PARSER_VERSION,
    SCALED,
    TARGET_LABELS,
    Band,
    Dimension,
    Direction,
    Label,
    Reading,
    Report,
    TargetLabel,
    Transition,
    ValueKind,
    labels_for,
)
from .speakers import Finding, Speaker, finding_in, folded_name, is_own, shows_a_group, speaker_of, voices_in
from .wrappers import own_words

__all__ = [
    "DIMENSIONS",
    "GOOD_STATES",
    "LABELS",
    "PARSER_VERSION",
    "SCALED",
    "TARGET_LABELS",
    "Band",
    "Dimension",
    "Direction",
    "Finding",
    "Label",
    "Reading",
    "Report",
    "Speaker",
    "TargetLabel",
    "Transition",
    "ValueKind",
    "finding_in",
    "folded_name",
    "is_own",
    "labels_for",
    "normalise",
    "own_words",
    "parse",
    "read",
    "shows_a_group",
    "speaker_of",
    "voices_in",
]
