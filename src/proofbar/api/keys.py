"""What an agent's key may do to itself."""

from fastapi import Request

from proofbar.api.routing import CallingAgent, Ctx, open_router
from proofbar.service import agents

router = open_router("agents")


@router.delete("/key", status_code=204)
def withdraw_key(ctx: Ctx, _agent: CallingAgent, request: Request) -> None:
    """Withdraws the key that this is called with. The companion's other keys keep working."""
    agents.withdraw_key(ctx, agents.key_in(request.headers) or "")
