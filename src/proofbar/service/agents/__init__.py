"""Agents: who they are, their settings and their keys."""

from proofbar.service.agents.finding import any_uses_tools, called, get, oldest, tools_used_at
from proofbar.service.agents.keys import authenticate, by_key, key_in
from proofbar.service.agents.roster import add, add_first, change, remove
from proofbar.service.agents.settings import shown

__all__ = [
    "add",
    "add_first",
    "any_uses_tools",
    "authenticate",
    "by_key",
    "called",
    "change",
    "get",
    "key_in",
    "oldest",
    "remove",
    "shown",
    "tools_used_at",
]
