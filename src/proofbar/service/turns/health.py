"""Signs, over several requests, that an app spoils the provider's cache or keeps notes from the model."""

from proofbar.history import Chat
from proofbar.history.parse.sides import SUB_AGENT_HEADERS, carries_hook_note
from proofbar.service.turns.turn import Turn
from proofbar.store.tables.traffic import Health, NoNoteBecause
from proofbar.wire.replies import Usage


def health_of(turn: Turn) -> Health | None:
    """What one request shows. None for an app's titles and a host's sub-agents, which are due no note."""
    chat = turn.chat
    has_history = any(item.role == "assistant" for item in chat.request.items)
    if chat.side_prompt and (not has_history or any(map(chat.setting.headers.get, SUB_AGENT_HEADERS))):
        return None
    return Health(system=system_of(chat), no_note_because=_no_note_because(turn))


def system_of(chat: Chat) -> int:
    first = [text for item in chat.request.items[:1] if item.role == "system" for text in item.texts]
    return chat.setting.fingerprinter.exact("".join([chat.request.instructions, *first]))


def _no_note_because(turn: Turn) -> NoNoteBecause | None:
    if not turn.agent.notes:
        return "setting"
    if turn.chat.side_prompt:
        return "side_request"
    if not turn.as_agent:
        return "other_speaker"
    return "marker" if carries_hook_note(turn.chat.items[-2:]) else None


def followed(before: Health, now: Health, usage: Usage | None) -> Health:
    """With the counts of how many requests in a row have shown the same."""
    # Anthropic leaves a block of Claude Code's out of the cache's key, so its changing does no harm.
    is_cached = usage is not None and usage.cached_tokens > usage.input_tokens / 2
    has_changed = bool(before.system) and now.system != before.system and not is_cached
    return Health(
        system=now.system,
        system_changes=before.system_changes + 1 if has_changed else 0,
        no_note_because=now.no_note_because,
        without_notes=before.without_notes + 1 if now.no_note_because else 0,
    )
