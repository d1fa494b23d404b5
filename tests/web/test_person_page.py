"""The You page asks before it reads health and drink, and asks which speaker is the person."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete

from proofbar.store.tables.people import people
from tests.support.bar import ok
from tests.support.people import evidence, labels, report

pytestmark = pytest.mark.browser


def test_the_person_answers_both_questions_and_corrects_a_new_card(patron, bar):
    agent = bar.add_agent(name="Mira", person="me")
    with bar.ctx.store.write() as tx:
        tx.execute(delete(people))
    in_a_group = evidence(report(bar.clock(), "mood", label="angry"), speaker={"id": "111", "group": True})
    ok(agent.http.post("/api/person/evidence", json=in_a_group))
    cards = patron.page.locator(".dimensions .card")

    patron.open(f"/agents/{agent.id}/person")
    expect(cards).to_have_count(6)
    patron.press("Allow")
    expect(cards).to_have_count(8)
    patron.field("Your names and user IDs in chats").fill("小林，１１１")
    patron.press("Save")
    expect(patron.text("Which speaker is you?")).to_have_count(0)
    ok(agent.http.post("/api/person/evidence", json=in_a_group))

    health = cards.filter(has_text=patron.reads("Health"))
    patron.tap(health.locator("summary"))
    patron.press("In pain")
    expect(health.locator(".reading")).to_have_text(patron.reads("In pain"))
    assert labels(bar) == {"mood": "angry", "health": "pain"}

    patron.unfold("What is read")
    patron.page.get_by_role("switch").uncheck()
    patron.tap(patron.page.locator("form:has([role=switch]) button"))
    expect(cards).to_have_count(6)
    assert labels(bar) == {"mood": "angry"}
