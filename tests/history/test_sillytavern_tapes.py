"""The requests that SillyTavern really sent, through the gateway again. tests/real records them."""

import pytest

from tests.support.tavern import rules, tape
from tests.support.tavern.scenes import played

pytest_generate_tests = rules.for_each_setup


@pytest.fixture(scope="class")
def stage(request, setup, tmp_path_factory):
    scene = request.cls.scene
    playback = tape.Playback(tape.read(tape.path_of(scene, setup)))
    return played(playback, scene, setup, tmp_path_factory.mktemp("home"))


class TestEvening(rules.Evening):
    pass


class TestDrunkFromTheStart(rules.DrunkFromTheStart):
    pass


class TestCompany(rules.Company):
    pass


class TestFlattened(rules.Flattened):
    pass


class TestOpenBar(rules.OpenBar):
    pass
