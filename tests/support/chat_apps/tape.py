"""What an app really sent in each step of the evening, and a stand-in that sends it again."""

import json
from pathlib import Path

from tests.support.provider import PATHS
from tests.support.tavern import tape

_STEP_END = {"messages": []}


def path_of(app):
    return Path(__file__).with_name("tapes") / f"{app}.json"


def end_step(bodies):
    bodies.append(_STEP_END)


def write(app, bodies):
    """The apps' long descriptions of their tools are left out."""
    for body in bodies:
        for tool in body.get("tools") or ():
            tool["function"] = {"name": tool["function"]["name"]}
    path_of(app).write_text(tape.written(bodies), "utf-8")


class Playback:
    def __init__(self, app, agent):
        self.bodies, self.http = iter(tape.read(path_of(app))), agent.http

    def say(self, _text=None):
        for body in iter(self.bodies.__next__, _STEP_END):
            self.http.post(PATHS["chat"], content=json.dumps(body)).raise_for_status()

    regenerate = say
