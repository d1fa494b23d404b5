import pytest

from proofbar.packs import builtin_pack
from proofbar.views.owner import effect_line
from tests.support.evening import after, cup


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("drinks", "hours", "scene"),
    [
        (0, 0, "sober"),
        (1, 0, "first"),
        (3, 0, "tipsy"),
        (5, 0, "drunk"),
        (5, 1, "ebbing"),
        (7, 0, "collapse"),
        (9, 0, "blackout"),
        (11, 0, "sick"),
        (9, 4, "hangover"),
        (9, 30, "recovering"),
    ],
)
def test_the_owners_line_follows_the_evening(language, drinks, hours, scene):
    words = builtin_pack().words_in(language).body
    assert effect_line(after(cup(drinks)).wait(hours=hours).state, words).startswith(
        words.owner.scenes[scene]
    )


def test_the_owners_line_shows_what_sets_a_drink_apart():
    words = builtin_pack().words_in("en").body
    assert effect_line(after(cup(2, closeness=0.5)).state, words).endswith(words.owner.touches["warm"])
    assert effect_line(after(cup(2, guard=-0.5)).state, words).endswith(words.owner.touches["open"])
    assert effect_line(after(cup(compounds={"caffeine": 90})).state, words) in words.owner.touches["lively"]
