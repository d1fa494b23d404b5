"""Writing Proofbar into a host's settings, and taking it out again."""
