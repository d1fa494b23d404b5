"""When a mouthful is taken: on which day, how far into the cup, and how far into the evening."""

from dataclasses import dataclass
from datetime import timedelta

SITTING = timedelta(hours=3)
"""How far back servings of the same thing are counted."""
# A tongue is as drunk as its owner is near collapse. It starts to dull here, and is called drunk from there.
_DULLS_FROM = 0.35
_DRUNK_FROM = 0.65
_THIRD = 3


@dataclass(frozen=True)
class Occasion:
    day: int = 0
    """Any count of days. Each day has other wordings."""
    serving: int = 1
    """Which of the same thing this is, in one sitting."""
    taken: int = 0
    """Mouthfuls already gone from this cup."""
    finishes: bool = False
    drunkenness: float = 0
    """From 0, sober, to 1, at collapse."""

    @property
    def cue(self) -> str | None:
        """The one thing about it that is worth a remark."""
        first_that_holds = {
            "dregs": self.finishes and self.taken > 0,
            "drunk": self.drunkenness >= _DRUNK_FROM,
            "encore": self.serving == _THIRD and not self.taken,
            "habit": self.serving > _THIRD and not self.taken,
        }
        return next((cue for cue, holds in first_that_holds.items() if holds), None)

    @property
    def keenness(self) -> float:
        """The share of aroma and heat that gets through to a tongue that is used to it, or drunk."""
        drunk = min(1, max(0, (self.drunkenness - _DULLS_FROM) / (1 - _DULLS_FROM)))
        used_to_it = 0.75 if self.serving >= _THIRD else 1
        return used_to_it * (1 - 0.65 * drunk)
