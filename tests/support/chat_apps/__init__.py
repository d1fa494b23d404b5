"""One evening, played in the real Open WebUI or AstrBot, or from the tapes of what they sent."""

import pytest

pytest.register_assert_rewrite(f"{__name__}.rules")
