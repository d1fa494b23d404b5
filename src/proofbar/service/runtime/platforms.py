"""Hosting platforms: which one this is, what it provides, and whether it keeps the data folder."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

_MOUNTS = Path("/proc/self/mountinfo")
_FORGETFUL_FILE_SYSTEMS = ("overlay", "tmpfs", "ramfs")


@dataclass(frozen=True)
class Platform:
    name: str
    address_variable: str
    other_variables: tuple[str, ...]
    """Also set by the platform alone, and already before the service has a public address."""


PLATFORMS = (
    Platform("Zeabur", "ZEABUR_WEB_URL", ("ZEABUR_SERVICE_ID",)),
    Platform("Render", "RENDER_EXTERNAL_URL", ("RENDER_INSTANCE_ID",)),
    Platform("Railway", "RAILWAY_PUBLIC_DOMAIN", ("RAILWAY_REPLICA_ID", "RAILWAY_ENVIRONMENT_NAME")),
)


def current() -> Platform | None:
    for platform in PLATFORMS:
        if any(map(_variable, (platform.address_variable, *platform.other_variables))):
            return platform
    return None


def defaults() -> dict[str, str]:
    """The settings that the platform provides. Elsewhere `PORT` belongs to some other program."""
    if (platform := current()) is None:
        return {}
    # Before a domain is generated, the address may be a bare scheme.
    address = _variable(platform.address_variable).removesuffix("https://")
    provided = {"host": "0.0.0.0", "port": _variable("PORT"), "public_url": address}
    return {name: value for name, value in provided.items() if value}


def is_on_a_volume(folder: Path) -> bool:
    """Whether `folder` is on a disk mounted into this container, which outlives the container."""
    folder = folder.resolve()
    if (volume := _variable("RAILWAY_VOLUME_MOUNT_PATH")) and folder.is_relative_to(volume):
        return True
    holding = {point: kind for point, kind in _mounts() if folder.is_relative_to(point)}
    nearest = max(holding, key=lambda point: len(point.parts), default=None)
    return nearest not in (None, Path("/")) and holding[nearest] not in _FORGETFUL_FILE_SYSTEMS


def _mounts() -> list[tuple[Path, str]]:
    """Each mount point, with its kind of file system."""
    lines = os.fsdecode(_MOUNTS.read_bytes()).splitlines() if _MOUNTS.exists() else []
    return [(_unescaped(line.split(" ")[4]), line.partition(" - ")[2].split(" ")[0]) for line in lines]


def _unescaped(point: str) -> Path:
    return Path(re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), point))


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
