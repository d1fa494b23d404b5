"""The ways in which people set SillyTavern up. Each shapes its requests differently."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Setup:
    source: str = "custom"
    model: str = "mock-model"
    post_processing: str = ""
    names: str = "default"
    system_prompt: bool = False
    """Without it, the Claude connection sends the whole card in the user role."""
    prefill: str = ""
    """Also makes Continue send the reply as a prefill."""

    @property
    def protocol(self):
        return "messages" if self.source == "claude" else "chat"


PREFILL = "(Staying in character.)"

SETUPS = {
    "openai": Setup(),
    "claude": Setup("claude", "claude-sonnet-5"),
    "merge": Setup(post_processing="merge", names="content"),
    "strict": Setup(post_processing="strict", names="completion"),
    "single": Setup(post_processing="single"),
    "prefill": Setup("claude", "claude-sonnet-4-5", system_prompt=True, prefill=PREFILL),
    # This model takes no prefill, so SillyTavern sends it in the user role.
    "prefill_as_user": Setup("claude", "claude-sonnet-5", names="content", prefill=PREFILL),
}
