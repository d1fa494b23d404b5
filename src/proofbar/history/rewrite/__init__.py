"""Making a request what the model may see."""

from proofbar.history.rewrite.hiding import LostLine
from proofbar.history.rewrite.request import Plan, Rewritten, hidden_attempts, rewrite, standing_notes

__all__ = ["LostLine", "Plan", "Rewritten", "hidden_attempts", "rewrite", "standing_notes"]
