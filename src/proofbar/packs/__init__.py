"""Content packs: folders of TOML, read and checked into the core's types."""

from proofbar.packs.loading import builtin_pack
from proofbar.packs.model import Pack

__all__ = ["Pack", "builtin_pack"]
