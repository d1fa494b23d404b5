"""Reply tags: how a model writes an aside or takes a drink in its ordinary reply."""

from proofbar.wire.tags.choices import Attributes
from proofbar.wire.tags.echoes import EchoFilter
from proofbar.wire.tags.filter import Showing, TagFilter
from proofbar.wire.tags.folds import FOLD_SIGN
from proofbar.wire.tags.marks import Action, Choice, Marks, merge_marks
from proofbar.wire.tags.restore import restore_tags

__all__ = [
    "FOLD_SIGN",
    "Action",
    "Attributes",
    "Choice",
    "EchoFilter",
    "Marks",
    "Showing",
    "TagFilter",
    "merge_marks",
    "restore_tags",
]
