"""JSON, TOML and YAML settings files, edited in place with their comments, BOM and line endings kept."""

import codecs
import io
import json
import re
from collections.abc import Callable, MutableMapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from tomlkit.exceptions import TOMLKitError

from proofbar.refusal import Refusal

Tree = MutableMapping[str, Any]
_Opened = tuple[Any, Callable[[], str]]


@dataclass(frozen=True)
class Document:
    tree: Tree
    saved: Callable[[], bytes]
    """The file's bytes, with whatever was done to `tree`."""
    fitted: Callable[[Any], Any]
    """A plain value in the form in which it can be put anywhere in `tree`."""


def _json(text: str) -> _Opened:
    tree = json.loads(text.strip() or "{}")
    indent = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
    return tree, lambda: json.dumps(tree, ensure_ascii=False, indent=indent[0] if indent else 2) + "\n"


def _toml(text: str) -> _Opened:
    tree = tomlkit.parse(text)
    return tree, tree.as_string


def _inline(value: Any) -> Any:
    """A [table] written among dotted keys would swallow the settings below it."""
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(each) for name, each in value.items()})
    return table


def _yaml(text: str) -> _Opened:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 1 << 16
    # The library keeps comments, but lays out every level in one style: take the file's own.
    child = re.search(r"^\w[^\n]*:[ ]*\n( +)[^-#\s]", text, re.MULTILINE)
    dash = re.search(r"^( *)\w[^\n]*:[ ]*\n\1( *)- ", text, re.MULTILINE)
    offset = len(dash[2]) if dash else 2
    yaml.indent(mapping=len(child[1]) if child else 2, sequence=offset + 2, offset=offset)
    loaded = yaml.load(text)
    tree = {} if loaded is None else loaded

    def dumped() -> str:
        # A file of comments alone loads as nothing.
        output = io.StringIO(f"{text.rstrip()}\n" if loaded is None and text.strip() else "")
        output.seek(0, io.SEEK_END)
        yaml.dump(tree, output)
        return output.getvalue()

    return tree, dumped


_FORMATS: dict[str, tuple[Callable[[str], _Opened], Callable[[Any], Any], int]] = {
    ".json": (_json, deepcopy, 64),
    ".toml": (_toml, _inline, 1),
    ".yaml": (_yaml, deepcopy, 1),
}


def open_document(path: Path, content: bytes) -> Document:
    parse, fitted, most_mebibytes = _FORMATS[path.suffix]
    if len(content) > most_mebibytes << 20:
        raise unusable(path, f"it is over {most_mebibytes} MiB", f"超过了 {most_mebibytes} MiB")
    kind = path.suffix[1:].upper()
    try:
        text = content.decode("utf-8-sig")
        tree, dumped = parse(text.replace("\r\n", "\n"))
    except UnicodeDecodeError:
        raise unusable(path, "it is not saved as UTF-8", "不是 UTF-8 编码") from None
    except (ValueError, YAMLError, TOMLKitError, RecursionError) as error:
        # The parser's own message may quote a line that holds a key.
        line = re.search(r"line (\d+)", str(error))
        english, chinese = (f" near line {line[1]}", f"第 {line[1]} 行附近") if line else ("", "")
        raise unusable(path, f"it is not valid {kind}{english}", f"{chinese}不是有效的 {kind}") from None
    if not isinstance(tree, MutableMapping):
        raise unusable(path, "it does not hold settings by name", "里面不是按名称排列的设置")
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    ending = "\r\n" if "\r\n" in text else "\n"
    # Half an emoji in a JSON string goes back as the escape that it came from.
    return Document(
        tree, lambda: mark + dumped().replace("\n", ending).encode(errors="backslashreplace"), fitted
    )


def unusable(path: Path, english: str, chinese: str) -> Refusal:
    return Refusal(
        "invalid",
        f"Cannot edit {path}: {english}. Mend it and try again. Nothing was changed.",
        f"无法修改 {path}：{chinese}。请改好后重试，现在什么都没动。",
    )
