"""What a person chooses: whether health and drink are read, and which speakers are them."""

import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from proofbar.person.parser import folded_name
from proofbar.service.forms import Folded, Form, at_most
from proofbar.service.person import corrections, forgetting, sensing, strangers
from proofbar.service.runtime.context import Context
from proofbar.store.tables import evidence, people
from proofbar.store.tables.people import Person

MOST_SPEAKERS = 20


def _listed(value: Any) -> Any:
    return re.split(r"[,，、;；\n]", value) if isinstance(value, str) else value


class PersonForm(Form):
    """Only the fields given change."""

    health_and_drink: bool | None = Field(
        None, description="Switching it off deletes what is stored of both."
    )
    speakers: (
        Annotated[
            list[Annotated[str, Field(max_length=100), Folded]],
            at_most(MOST_SPEAKERS),
            BeforeValidator(_listed),
        ]
        | None
    ) = Field(None, description="The person's own names and user ids, as a list or separated by commas.")


def of(ctx: Context, name: str) -> Person:
    with ctx.store.read() as tx:
        return people.get(tx, corrections.named(ctx, name))


def change(ctx: Context, name: str, form: PersonForm) -> Person:
    with ctx.store.write() as tx:
        name = corrections.named(ctx, name)
        if form.health_and_drink is False:
            forgetting.forget_now(ctx, name)
        speakers = tuple(dict.fromkeys(filter(None, map(folded_name, form.speakers or ()))))
        strangers.withdraw_unmarked(ctx, name, speakers)
        sensing.lock(tx, name)
        person = people.get(tx, name)
        if form.health_and_drink is not None:
            person = replace(person, health_and_drink=form.health_and_drink)
        if "speakers" in form.model_fields_set:
            person = replace(person, speakers=speakers, skipped_at=None)
        if not person.health_and_drink:
            evidence.drop_sensitive(tx, name)
        people.save(tx, name, person)
        return person
