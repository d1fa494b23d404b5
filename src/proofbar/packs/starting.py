"""Making the folder of a new pack."""

import json
from pathlib import Path

from proofbar.packs.model import DEFAULT, in_language
from proofbar.packs.reading.checks import LANGUAGE_CODE, NO_CODE
from proofbar.packs.reading.loading import BUILTIN, PACK_NAME, folders_by_name
from proofbar.packs.reading.problems import BrokenPack, Problem, unknown
from proofbar.refusal import Refusal

_STARTER = Path(__file__).parent / "starter.toml.txt"


def start_pack(name_or_path: str, extends: str, packs: Path, language: str | None = None) -> Path:
    """Write a pack to be edited, and return its main file."""
    name = Path(name_or_path).name
    folder = packs / name if name == name_or_path else Path(name_or_path).expanduser().absolute()
    if not PACK_NAME.fullmatch(name) or name == DEFAULT:
        raise Refusal(
            "invalid",
            f'A pack\'s name is up to 40 letters, digits, hyphens and underscores, and not "{DEFAULT}".',
            f"内容包的名字只能用文字、数字、连字符和下划线，最多 40 个字符，也不能叫 {DEFAULT}。",
        )
    if folder.is_dir() and any(folder.iterdir()):
        raise Refusal(
            "conflict",
            f"{folder} is there already. Edit it, or choose another name.",
            f"{folder} 已经存在。可以直接修改它，或者换个名字。",
        )
    if extends not in (known := folders_by_name(packs, folder.parent)):
        raise BrokenPack([Problem("--extends", unknown((), extends, known, "pack", "内容包"))])
    text = _STARTER.read_text(encoding="utf-8").replace('"EXTENDS"', json.dumps(extends, ensure_ascii=False))
    files = {"pack.toml": text} | ({} if language is None else _to_translate(language))
    try:
        for file, content in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(content, encoding="utf-8")
    except OSError as error:
        raise Refusal(
            "unavailable",
            f"Cannot write to {folder} ({error.strerror}).",
            f"无法写入 {folder}（{error.strerror}）。",
        ) from error
    return folder / "pack.toml"


def _to_translate(language: str) -> dict[str, str]:
    """All wording of the nearest built-in language, under the new code."""
    if not LANGUAGE_CODE.fullmatch(language):
        raise Refusal("invalid", *NO_CODE)
    nearest = in_language({each.name: each for each in (BUILTIN / "words").iterdir()}, language)
    old, new = f"[words.{nearest.name}.", f"[words.{language}."
    return {
        f"{language}/{file.name}": file.read_text(encoding="utf-8").replace(old, new)
        for file in nearest.glob("*.toml")
    }
