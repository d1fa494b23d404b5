"""The cards and prompts that SillyTavern is given."""

HUMAN, AGENT, OTHER, GROUP, WORLD = "Noor", "Mira", "Tobias", "Kitchen", "Harbour"

DESCRIPTION = "Mira keeps the lighthouse.\nShe is dry, and fond of Noor."
GREETING = "*She looks up from the logbook.* You came after all."
AUTHORS_NOTE = "[Keep the rain going outside.]"
POST_HISTORY = "Stay in character.\nAnswer in two sentences at most."
STANDING_LORE = "The harbour freezes every January."
KEYWORD, KEYED_LORE = "ferry", "The ferry has not run since the storm."

CARDS = [
    {
        "ch_name": AGENT,
        "description": DESCRIPTION,
        "first_mes": GREETING,
        "mes_example": "<START>\n{{user}}: Is it cold up there?\n{{char}}: Only when I stop climbing.",
        "post_history_instructions": POST_HISTORY,
        "world": WORLD,
    },
    {
        "ch_name": OTHER,
        "description": "Tobias mends nets, and drinks only tea.",
        "first_mes": "*He nods from the corner.* Evening, all.",
        "post_history_instructions": "Tobias never wastes a word.",
    },
]

_BEFORE_THE_CARD, _IN_THE_CHAT = 0, 4
_ENTRY = {"key": [], "keysecondary": [], "order": 100, "disable": False}
LOREBOOK = {
    "entries": {
        "0": _ENTRY | {"uid": 0, "constant": True, "content": STANDING_LORE, "position": _BEFORE_THE_CARD},
        "1": _ENTRY
        | {"uid": 1, "key": [KEYWORD], "content": KEYED_LORE, "position": _IN_THE_CHAT, "depth": 0},
    }
}
