"""What the ledger holds. Each event carries all it needs, so it means the same whatever is edited
later, and can be applied even when an earlier one has been withdrawn."""

from datetime import datetime

from msgspec import Struct

from proofbar.body.belief import Belief
from proofbar.body.cup import Cup
from proofbar.body.figures import Constitution, Push
from proofbar.body.model import Blackout, Happening, Treat


class _Event(Struct, frozen=True, tag_field="kind", tag=str.lower):
    at: datetime


class Retuned(_Event, frozen=True):
    """From here on, the body runs on these figures."""

    constitution: Constitution
    revived: tuple[Blackout, ...] = ()
    """Blackouts that a clock which ran ahead had ended before their time."""


class Handed(_Event, frozen=True):
    """A cup that `waits` stays until it has been shown. Any other counts as shown at once."""

    offer_id: str
    cup: Cup
    waits: bool = False


class Shown(_Event, frozen=True):
    """The agent has seen a cup that was waiting, so the time to answer it starts."""

    offer_id: str


class TakenBack(_Event, frozen=True, tag="taken_back"):
    offer_id: str


class Declined(_Event, frozen=True):
    offer_id: str
    cup: Cup


class Drank(_Event, frozen=True):
    """Some mouthfuls of one cup. Its beliefs and its draw are those of the cup's first mouthful."""

    offer_id: str
    cup: Cup
    mouths: int
    remaining: int
    beliefs: tuple[Belief, ...]
    belief_push: Push
    draw: float
    happenings: tuple[Happening, ...]
    put_down: str | None

    @property
    def taken_before(self) -> int:
        return self.cup.mouths - self.remaining - self.mouths

    @property
    def share(self) -> float:
        return self.mouths / self.cup.mouths

    @property
    def alcohol(self) -> float:
        return self.cup.alcohol * self.share


class Answered(_Event, frozen=True):
    """The person has had or declined something that the agent served them."""

    treat: Treat


class Reset(_Event, frozen=True):
    pass


Event = Retuned | Handed | Shown | TakenBack | Declined | Drank | Answered | Reset
