"""Tool arguments: read as forgivingly as models write them, and described without `$ref` or `anyOf`."""

import json
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from proofbar.body.belief import LONGEST_DESCRIPTION, MOST_BELIEFS, SUBSTANCES, Belief
from proofbar.body.figures import Push
from proofbar.notes.words.tools import ToolWords
from proofbar.packs import pouring
from proofbar.packs.model import Pack, fold
from proofbar.refusal import Refusal
from proofbar.service.bar.forms import PushForm, Wanted
from proofbar.service.forms import AsTyped, Folded, Form, OneLine, at_most


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        return value.replace("，", ",").split(",")
    return [value] if isinstance(value, dict) else value


Listed = BeforeValidator(_as_list)
Link = Annotated[str, Field(max_length=20_000)]
OfferId = Annotated[str, Field(max_length=40), Folded]
Mouths = Annotated[int, Field(ge=1), AsTyped]


def _is_blank(name: str, value: Any) -> bool:
    return value in (None, "") or (name == "mouths" and value in (0, "0"))


class Arguments(Form):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """Models fill in optional arguments with null, "" or, for a count of mouthfuls, 0."""
        return (
            {name: value for name, value in given.items() if not _is_blank(name, value)}
            if isinstance(given, dict)
            else given
        )


class Nothing(Arguments):
    # Some clients cannot call a tool with no arguments, and invent one.
    model_config = ConfigDict(extra="ignore")


class BeliefForm(Arguments):
    confidence: Annotated[float, Field(ge=0, le=1), AsTyped]
    about: Wanted | None = None
    expect: Annotated[tuple[Annotated[str, Folded], ...], at_most(30), Listed] = ()
    effects: Any = None
    subjective_description: Annotated[str, Field(max_length=LONGEST_DESCRIPTION), OneLine] = ""

    def belief(self, pack: Pack) -> Belief:
        about = None
        if self.about:
            about = SUBSTANCES.get(fold(self.about)) or pouring.likeness_of(pack, _drink_id(pack, self.about))
        return Belief(self.confidence, about, self.expect, self._push(), self.subjective_description)

    def _push(self) -> Push | None:
        if self.effects is None:
            return None
        try:
            return Push(**PushForm.model_validate(self.effects).model_dump())
        except ValidationError:
            # pydantic's own message would name the axes and their range to an agent.
            raise Refusal(
                "invalid",
                "A belief's effects are not ones that a belief can have. Leave them out, or use expect.",
                "effects 里有信念做不到的事。请去掉它，或改用 expect。",
                field="beliefs",
            ) from None


def _drink_id(pack: Pack, about: str) -> str:
    try:
        return pouring.drink_named(pack, about)
    except Refusal as unknown:
        raise Refusal(
            "invalid",
            f"A belief is about alcohol, caffeine or a menu drink. {unknown.message('en')}",
            f"about 只能是 alcohol、caffeine 或酒单上的一杯。{unknown.message('zh')}",
            field="beliefs",
        ) from None


Beliefs = Annotated[tuple[BeliefForm, ...], at_most(MOST_BELIEFS), Listed]


class Look(Arguments):
    link: Link


class Drink(Arguments):
    drink_id: Wanted
    mouths: Mouths | None = None


class DrinkLink(Arguments):
    link: Link
    mouths: Mouths | None = None
    beliefs: Beliefs = ()


class Sip(Arguments):
    offer_id: OfferId | None = None
    mouths: Mouths | None = None
    beliefs: Beliefs = ()


class Reject(Arguments):
    link: Link | None = None
    offer_id: OfferId | None = None


class Pour(Arguments):
    drink_id: Wanted


class History(Arguments):
    topic: Wanted | None = None


class Respond(Arguments):
    model_config = ConfigDict(alias_generator=None, coerce_numbers_to_str=True)

    text: str
    inner_voice: str | None = None
    reply_to: str | None = None


def schema_of(form: type[Arguments], pack: Pack, words: ToolWords) -> dict[str, Any]:
    notes: dict[str, str] = {str(name): text for name, text in words.arguments.items()}
    shapes: dict[str, dict[str, Any]] = {
        "mouths": {"type": "integer"},
        "confidence": {"type": "number", "minimum": 0, "maximum": 1},
        "expect": {"type": "array", "items": {"type": "string", "enum": list(pack.body.belief.expect)}},
    }

    def described(form: type[Arguments]) -> dict[str, Any]:
        fields = {
            field.alias or name: field for name, field in form.model_fields.items() if name != "effects"
        }
        properties = {
            name: shapes.get(name, {"type": "string"})
            | ({"description": notes[name]} if name in notes else {})
            for name in fields
        }
        required = [name for name, field in fields.items() if field.is_required()]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    shapes["beliefs"] = {"type": "array", "items": described(BeliefForm)}
    return described(form)
