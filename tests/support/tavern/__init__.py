"""SillyTavern: the real one in a browser, and tapes of what it sent."""

import pytest

pytest.register_assert_rewrite("tests.support.tavern.rules")
