"""The Dockerfile's own steps, in fresh Debian roots. It needs root and debootstrap, and no Docker."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.store.test_filled import upgraded_in_place
from tests.support import components
from tests.support.bar import OWNER_KEY, Guest
from tests.support.process import Served

CAN_RUN = sys.platform == "linux" and os.geteuid() == 0 and shutil.which("debootstrap")
pytestmark = [
    pytest.mark.real,
    pytest.mark.timeout(1800),
    pytest.mark.skipif(not CAN_RUN, reason="needs root"),
]

ROOT = Path(__file__).parents[2]
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# So that the steps reach the package index as this machine does.
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
NETWORK_FILES = ("/etc/resolv.conf", "/etc/hosts", CERTIFICATES)


def base():
    """Stands in for python:3.12-slim: Debian with its own Python, and a pip that may install."""
    folder = components.CACHE / "debian-python"
    if not (folder / ".installed").exists():
        shutil.rmtree(folder, ignore_errors=True)
        packages = "--include=python3-pip,python-is-python3,ca-certificates"
        subprocess.run(["debootstrap", "--variant=minbase", packages, "bookworm", folder], check=True)
        next(folder.glob("usr/lib/python3*/EXTERNALLY-MANAGED")).unlink()
        (folder / ".installed").touch()
    return folder


class Stage:
    def __init__(self, folder):
        self.folder, self.workdir, self.env, self.commands = folder, "/", {"PATH": PATH, "HOME": "/root"}, {}
        subprocess.run(["cp", "-a", base(), folder], check=True)

    def command(self, words, env=None, volume=None):
        """Its mounts are private to the command, and end with it."""
        binds = [(path, path) for path in NETWORK_FILES] + ([(volume, "/data")] if volume else [])
        mounts = [f"mount --bind {self.folder} {self.folder}", f"mount -t proc proc {self.folder}/proc"]
        mounts += [
            f"touch {self.folder}{to} && mount --bind {given} {self.folder}{to}" for given, to in binds
        ]
        variables = [f"{name}={value}" for name, value in (self.env | (env or {})).items()]
        entering = ["chroot", self.folder, "env", "-i", "-C", self.workdir, *variables, *words]
        return ["unshare", "--mount", "sh", "-ec", "\n".join([*mounts, 'exec "$@"']), "sh", *entering]

    def path(self, inside):
        return self.folder / Path(self.workdir, inside).relative_to("/")


def copy_in(sources, target, origin, stage):
    for name in sources:
        source, to = origin / name.lstrip("/"), stage.path(target)
        to.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "-aT" if source.is_dir() else "-a", source, to], check=True)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder, stages = tmp_path_factory.mktemp("image"), {}
    allowed = re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text())
    for line in re.findall(r"(?m)^[A-Z]+ .*", (ROOT / "Dockerfile").read_text().replace("\\\n", "")):
        instruction, rest = line.split(" ", 1)
        if instruction == "FROM":
            name = rest.partition(" AS ")[2] or "final"
            stage = stages[name] = Stage(folder / name)
        elif instruction == "RUN":
            trust = dict.fromkeys(("SSL_CERT_FILE", "PIP_CERT"), CERTIFICATES)
            subprocess.run(stage.command(["sh", "-c", rest], trust), check=True)
        elif instruction == "WORKDIR":
            stage.workdir = rest
            stage.path(".").mkdir()
        elif instruction == "COPY" and rest.startswith("--from="):
            origin, *sources, target = rest.removeprefix("--from=").split()
            copy_in(sources, target, stages[origin].folder, stage)
        elif instruction == "COPY":
            *sources, target = rest.split()
            assert set(sources) <= set(allowed)
            copy_in(sources, target, ROOT, stage)
        elif instruction == "ENV":
            stage.env |= dict(pair.split("=", 1) for pair in rest.split())
        elif instruction in ("CMD", "HEALTHCHECK"):
            stage.commands[instruction] = json.loads(rest[rest.index("[") :])
        else:
            assert instruction == "EXPOSE"
    yield stage
    shutil.rmtree(folder)


def container(image, home, volume, **env):
    server = Served(home, database_url=None)
    env = {"PROOF_HOST": "127.0.0.1"} | {name: value.format(port=server.port) for name, value in env.items()}
    *server.program, serve = image.command(image.commands["CMD"], env, volume)
    assert serve == "serve"
    server.run = lambda *words: subprocess.run(
        image.command(words, env, volume), capture_output=True, check=True
    )
    return server


def test_on_a_platform_a_volume_of_roots_is_used_by_an_ordinary_user(image, tmp_path):
    (volume := tmp_path / "volume").mkdir(mode=0o755)
    railway = {"RAILWAY_PUBLIC_DOMAIN": "bar.example", "PORT": "{port}", "PROOF_OWNER_KEY": OWNER_KEY}
    with container(image, tmp_path / "first", volume, **railway) as server:
        agent = server.add_agent()
        agent.drink(vodka=45)
        assert server.link(drinkId="whisky").startswith("https://bar.example/drink#")
        assert "next deploy" not in server.client().get("/").text
        assert re.search(r"Uid:\s+1000\s+1000", Path(f"/proc/{server.process.pid}/status").read_text())
        server.run(*image.commands["HEALTHCHECK"])
        server.run("proofbar", "backup", "/data/backup")
    assert {path.stat().st_uid for path in (volume, *volume.iterdir())} == {1000}
    with pytest.raises(subprocess.CalledProcessError):
        server.run(*image.commands["HEALTHCHECK"])
    with container(image, tmp_path / "second", None, **railway) as server:
        assert "The next deploy will erase" in server.client().get("/").text


def test_a_volume_of_the_first_release_keeps_its_data_and_its_key(image, tmp_path):
    filled = ROOT / "tests/store/filled/0001.backup"
    known = json.loads(filled.with_suffix(".json").read_text(encoding="utf-8"))
    upgraded_in_place(filled, volume := tmp_path / "volume")
    subprocess.run(["chown", "-R", "1000:1000", volume], check=True)
    with container(image, tmp_path / "home", volume, PROOF_PORT="{port}") as server:
        assert Guest(server, known["agent"]).state()["lifetimeDrinks"] > 1
