"""The shapes of the wording that a pack gives for the agent."""
