"""Agents: who they are, their settings and their keys."""

from proofbar.service.agents.finding import any_uses_tools, called, every, get, oldest, tools_used_at
from proofbar.service.agents.keys import (
    authenticate,
    by_key,
    issue_key,
    key_in,
    rotate_key,
)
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
    "every",
    "get",
    "issue_key",
    "key_in",
    "oldest",
    "remove",
    "rotate_key",
    "shown",
    "tools_used_at",
]
