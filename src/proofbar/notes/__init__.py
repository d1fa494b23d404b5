"""What the agent is told, and when. The gateway, the hooks and MCP all get their notes here.

`rule.py` decides whether a turn gets a note, and puts the note together. `body.py`, `cups.py` and `person.py`
word its parts, from the wording that a pack gives in the shapes of `words/`.
"""
