"""Remedies. They ease and shorten a hangover by up to half, and leave the alcohol alone."""

from dataclasses import replace

from proofbar.body.cup import MOST_RELIEF
from proofbar.body.events import Drank
from proofbar.body.model import Body


def nursed(body: Body, event: Drank) -> Body:
    """`body` has just swallowed the event's mouthfuls. What is taken at night counts in the morning."""
    dose = event.cup.remedy * event.share
    if not (dose or body.relief):
        return body
    # A remedy does nothing for what is drunk after it.
    earlier = body.relief * (1 - event.alcohol / body.alcohol) if body.alcohol else 0.0
    return replace(
        body,
        relief=min(MOST_RELIEF, earlier + dose) if body.alcohol else 0.0,
        hangovers=tuple(
            replace(each, relief=min(MOST_RELIEF, each.relief + dose)) for each in body.hangovers
        ),
    )
