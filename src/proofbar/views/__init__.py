"""State put into words, for the agent and for the owner."""
