from concurrent.futures import ThreadPoolExecutor

from proofbar.service import agents
from proofbar.service.agents.forms import AgentForm


def test_a_read_sees_one_moment(ctx):
    agent, _ = agents.add(ctx, AgentForm(name="Mira"))
    with ctx.store.read(), ThreadPoolExecutor() as other:
        before = agents.oldest(ctx, 10)
        other.submit(agents.remove, ctx, agent.id).result()
        assert agents.oldest(ctx, 10) == before == [agent]
    assert agents.oldest(ctx, 10) == []
