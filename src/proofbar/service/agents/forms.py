"""An agent's settings, as the owner gives and reads them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from proofbar.body import figures as body
from proofbar.service.forms import AsTyped, Folded, Form, OneLine, Shape, at_most, words_up_to
from proofbar.store.tables.agents import Blackout, Voice
from proofbar.taste import figures as taste

MOST_ROUTES = 20

Name = Annotated[str, Field(max_length=40), OneLine]
Url = Annotated[str, Field(max_length=2000)]
Secret = Annotated[str, Field(max_length=8000)]
Sensitivity = Annotated[float, Field(ge=0, le=2), AsTyped]
Pace = Annotated[float, Field(ge=0.1, le=60), AsTyped]
SoftAxis = Annotated[body.SoftAxis, Folded]
Taste = Annotated[taste.Taste, Folded]
MOST_LIKINGS = 30


Likings = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=40), OneLine]], *words_up_to(MOST_LIKINGS)
]


class UpstreamForm(Form):
    url: Url | None = None
    key: Secret | None = Field(None, description="Left out, the stored key stays unless the host changes.")
    extra_body: dict[str, Any] | None = Field(None, description="Fields added to every chat request.")


class RouteForm(UpstreamForm):
    models: Annotated[str, Field(max_length=1000), OneLine] | None = Field(
        None, description="Names, parted by commas. `*` stands for any text.", examples=["claude-*"]
    )


class WebhookForm(Form):
    url: Url | None = None
    token: Secret | None = None


class AgentForm(Form):
    """Only the fields given change. `null` puts a field back to its default."""

    name: Annotated[str, Field(min_length=1, max_length=40), OneLine] | None = None
    language: Annotated[str, Field(max_length=20), Folded] | None = None
    pack: Annotated[str, Field(max_length=80), OneLine] | None = None
    upstream: UpstreamForm | None = None
    routes: Annotated[list[RouteForm], at_most(MOST_ROUTES)] | None = Field(
        None, description="Further providers, tried in order before `upstream`. The list is replaced whole."
    )
    notes: bool | None = None
    blackout: Annotated[Blackout, Folded] | None = None
    voice: Annotated[Voice, Folded] | None = None
    voice_label: Name | None = None
    voice_prompt: Annotated[str, Field(max_length=8000)] | None = None
    partner_name: Name | None = None
    respond: bool | None = None
    webhook: WebhookForm | None = None
    person: Annotated[str, Field(max_length=40, pattern=r"^([\w][\w .@-]*)?$"), Folded] | None = None
    character: Annotated[str, Field(max_length=80), OneLine] | None = Field(
        None, description="The companion's name in a group chat. Other speakers then get no notes or cups."
    )
    open_bar: bool | None = Field(None, description="Whether it drinks, eats and pours by tags in the chat.")
    allow_reset: bool | None = Field(None, description="Whether proof_reset is among its tools.")
    sensitivity: Annotated[dict[SoftAxis, Sensitivity], at_most(50)] | None = None
    taste_sensitivity: Annotated[dict[Taste, Sensitivity], at_most(50)] | None = None
    clearance_pace: Pace | Annotated[Literal["lifelike"], Folded] | None = Field(
        None, description="Times the pack's pace."
    )
    recovery_pace: Pace | None = Field(None, description="Times the pack's pace.")
    tolerance: bool | None = None
    likes: Likings | None = Field(
        None, description="Drinks, dishes, ingredients or tastes.", examples=[["peat"]]
    )
    dislikes: Likings | None = Field(None, description="The same, for what it cannot stand.")
    capacity: Annotated[float, Field(ge=0.5, le=2), AsTyped] | None = Field(
        None, description="How much alcohol it holds, as a multiple."
    )


class UpstreamShown(Shape):
    url: str
    has_key: bool
    extra_body: dict[str, Any]


class RouteShown(UpstreamShown):
    models: str


class WebhookShown(Shape):
    url: str
    has_token: bool


class AgentShown(Shape):
    id: str
    name: str
    created_at: datetime
    language: str
    pack: str
    upstream: UpstreamShown | None
    routes: list[RouteShown]
    notes: bool
    blackout: Blackout
    voice: Voice
    voice_label: str | None
    voice_prompt: str | None
    partner_name: str | None
    respond: bool
    webhook: WebhookShown | None
    person: str | None
    character: str | None
    open_bar: bool
    allow_reset: bool
    sensitivity: dict[str, float]
    taste_sensitivity: dict[str, float]
    clearance_pace: float
    recovery_pace: float
    tolerance: bool
    likes: list[str]
    dislikes: list[str]
    capacity: float
