"""A key's last use is noted, and no chat waits for that."""

from datetime import datetime

from tests.support.bar import ok
from tests.support.relaying import post, wait_until


def test_a_plain_chat_costs_no_write_before_it_is_forwarded(bar, provider, protocol, streamed, monkeypatch):
    agent, write, forwarded = bar.add_agent(upstream=provider.upstream), type(bar.ctx.store).write, []

    def counted(store, **options):
        forwarded.append(bool(provider.requests))
        return write(store, **options)

    def last_use():
        return ok(bar.owner.get(f"/api/agents/{agent.id}/keys"))["items"][0]["lastUsedAt"]

    assert last_use() is None
    monkeypatch.setattr(type(bar.ctx.store), "write", counted)
    assert post(agent, protocol, streamed).status_code == 200
    wait_until(last_use)
    assert datetime.fromisoformat(last_use()) == bar.clock()
    assert forwarded and forwarded.count(False) == 0
