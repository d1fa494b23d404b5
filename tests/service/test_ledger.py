import random

import pytest

from proofbar.body.ledger import replay
from proofbar.body.model import Body
from proofbar.body.state import state_at
from proofbar.packs.pouring import Order
from proofbar.refusal import Refusal
from proofbar.service import agents, time_zone
from proofbar.service.agents.forms import AgentForm
from proofbar.service.bar import drinking, ledger, links, menu, offers, reply_tags, visitors
from proofbar.store.tables import ledger as entries
from proofbar.wire.tags import Choice


@pytest.fixture
def agent(ctx):
    return agents.add(ctx, AgentForm(name="Mira"))[0]


def all_entries(ctx, agent):
    with ctx.store.read() as tx:
        return entries.after(tx, agent.id, 0)


def state(ctx, agent):
    return state_at(ledger.body_of(ctx, agent), ctx.now())


def test_the_stored_checkpoint_equals_a_full_replay_whatever_is_withdrawn(ctx, agent):
    dice, drunk = random.Random(7), []
    for _ in range(120):
        ctx.now.advance(minutes=dice.randrange(40))
        if drunk and dice.random() < 0.3:
            dice.choice([ledger.withdraw, ledger.restore])(ctx, agent, [dice.choice(drunk)])
        else:
            cup = offers.hand(ctx, agent, Order(dice.choice(["whisky", "negroni", "gin_tonic"])))
            offers.mark_shown(ctx, agent, [cup], "tool")
            choice = Choice("drink" if dice.random() < 0.9 else "decline", dice.choice([1, None]))
            drunk += reply_tags.obey(ctx, agent, [choice], ctx.now())
    written = all_entries(ctx, agent)
    assert len(written) > 3 * ledger.CHECKPOINT_EVERY
    blank = Body(ledger.constitution_of(ctx, agent))
    assert ledger.body_of(ctx, agent) == replay(blank, ledger.events_of(ledger.standing(written)))


def test_reading_writes_nothing(ctx, agent):
    drinking.order(ctx, agent, "whisky", 1)
    before = all_entries(ctx, agent), ledger.body_of(ctx, agent)
    for _ in range(20):
        ctx.now.advance(minutes=9)
        state(ctx, agent)
    assert (all_entries(ctx, agent), ledger.body_of(ctx, agent)) == before


def test_a_refused_action_leaves_no_entry(ctx, agent):
    with pytest.raises(Refusal):
        drinking.sip(ctx, agent, None, None, ())
    assert all_entries(ctx, agent) == []


def test_a_clock_that_steps_back_neither_raises_a_push_nor_strands_a_state(ctx, agent):
    drinking.order(ctx, agent, "whisky", None)
    before = state(ctx, agent)
    ctx.now.advance(days=-400)
    assert state(ctx, agent).axes == before.axes
    ctx.now.advance(hours=1)
    assert state(ctx, agent).alcohol == 0


def test_a_link_drunk_in_a_discarded_reply_can_be_answered_again_by_that_agent_alone(ctx, agent):
    link = links.make(ctx, Order("whisky")).url
    links.drink(ctx, agent, link, None, ())
    once = state(ctx, agent).lifetime_drinks
    ledger.withdraw(ctx, agent, [entry.seq for entry in ledger.tool_entries(ctx, agent, ctx.now())])
    assert state(ctx, agent).lifetime_drinks == 0
    with pytest.raises(Refusal, match="already been tasted"):
        visitors.drink(ctx, link, "en")
    for _ in range(2):
        links.drink(ctx, agent, link, None, ())
    assert state(ctx, agent).lifetime_drinks == once


def test_hidden_drinks_show_on_one_day_in_twenty_and_stay_through_the_owners_day(ctx, agent):
    time_zone.change(ctx, "Asia/Shanghai")
    hidden = {drink_id for drink_id, drink in menu.pack_of(ctx, agent).drinks.items() if drink.hidden}
    ctx.now.time = ctx.now().replace(hour=16, minute=0, second=0)
    shown, days = 0, 1000
    for _ in range(days):
        at_midnight = menu.todays(ctx, agent).drinks.keys() & hidden
        ctx.now.advance(hours=23, minutes=59)
        assert menu.todays(ctx, agent).drinks.keys() & hidden == at_midnight
        ctx.now.advance(minutes=1)
        shown += len(at_midnight)
    assert shown / days / len(hidden) == pytest.approx(0.05, abs=0.02)
