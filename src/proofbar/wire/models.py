"""Lists of models, read in any protocol's shape and written in the client's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from proofbar.wire.replies.shapes import Json, objects_at, text_at


@dataclass(frozen=True)
class ModelList:
    write: Callable[[Mapping[str, Json]], Json]
    """The answer, from each model's name and whatever its provider said of it."""
    whole_query: str = ""
    """Asks for all of them on one page."""


def models_in(answer: object) -> dict[str, Json]:
    holder = answer if isinstance(answer, dict) else {"data": answer}
    entries = objects_at(holder, "data") or objects_at(holder, "models")
    names = [(text_at(entry, "id") or text_at(entry, "name")).removeprefix("models/") for entry in entries]
    return {name: entry for name, entry in zip(names, entries, strict=True) if name}


def openai_list(entries: Mapping[str, Json]) -> Json:
    usual = {"object": "model", "created": 0, "owned_by": "proofbar"}
    # Apps show a `name` in place of the id, and Gemini's is only the id as a path.
    data = [
        usual | entry | {"id": model} | ({} if "id" in entry else {"name": model})
        for model, entry in entries.items()
    ]
    return {"object": "list", "data": data}
