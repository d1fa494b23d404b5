"""An agent's model provider: the presets, calling it, and explaining its failures."""
