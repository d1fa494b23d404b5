"""Content packs: folders of TOML, read and checked into the core's types."""

from proofbar.packs.model import Pack
from proofbar.packs.reading.loading import builtin_pack

__all__ = ["Pack", "builtin_pack"]
