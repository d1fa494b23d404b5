"""Replies full of tags, near-tags and Markdown, and a way to show them in one go."""

from proofbar.wire.tags import Showing, TagFilter

DETAILS = Showing("details", "Unspoken", drank="(drinks)", declined="(declines)", silent="…")
QUOTE = Showing("quote", "Unspoken", drank="(drinks)", declined="(declines)", silent="…")

PIECES = (
    *("<inner_voice>", "</inner_voice>") * 3,
    *("<proof_drink/>", '<proof_drink mouths="2"/>', "<proof_decline/>", "<proof_drink>", "</proof_drink>"),
    *(
        "<inner_vo",
        "</inner-voice>",
        "<proof_drink mouths=",
        "<proof_",
        "<",
        ">",
        "/>",
        "<think>",
        "</think>",
        "[THINK]",
        "[/THINK]",
    ),
    *('<proof_eat name="cake"/>', "<proof_drink name='a>b' kind=tea>", '<proof_drink name="tea'),
    *("＜proof_drink name＝“茶”／＞", "【proof_eat】", "[/proof_eat]", "<proof_eat>tea</proof_eat>", "&lt;"),
    *("`", "``", "```", "~~~", "\n", "\n", "\n\n", "\r\n", " ", " ", "    ", "\t", "\u2028"),
    *("Hello.", "过来，", "🍷", "a < b", "*sighs*", "&amp;", "\\", "</details>", "(´・ω・`)", "x" * 90),
)


def random_reply(dice, most=14):
    return "".join(dice.choices(PIECES, k=dice.randint(1, most)))


def show(pieces, showing=DETAILS):
    """The shown text and its marks, for a whole reply or a list of its pieces."""
    tags = TagFilter(showing)
    shown = [tags.feed(piece) for piece in ([pieces] if isinstance(pieces, str) else pieces)]
    return "".join(shown) + tags.end(), tags.marks
