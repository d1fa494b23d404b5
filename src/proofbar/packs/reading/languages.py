"""Filling in what a pack's own language leaves out, so that it can be written a part at a time.

A dialect borrows everything from its built-in language. Any other language borrows English, with two
exceptions once it has words of its own: what the person reads, which would be half English, and what
stands in every note, which would pull replies towards English. Those do without, or reuse its own wording.
The rest is read only by the model, which follows English in any chat, and needs the instruction.
"""

from collections.abc import Collection

from proofbar.packs.model import in_language
from proofbar.packs.reading.files import Table
from proofbar.packs.reading.merging import overlay

_NO_REMARK = {"any": [""]}
_FOR_A_DISH = {"feel": "chew", "opening": "dish_opening", "finish": "dish_finish"}


def completed(words: Table, built_in: Collection[str]) -> Table:
    whole = {language: words[language] for language in built_in if language in words}
    bases = {}
    for language in (each for each in words if whole and each not in whole):
        base, is_a_dialect = in_language(whole, language), language.partition("-")[0] in whole
        bases[language] = base if is_a_dialect else _less_english(words[language], base)
    return whole | overlay(bases, words, ("words",))


def _less_english(own: object, base: Table) -> Table:
    match own, base:
        case {"taste": {"opening": _} as taste}, {"taste": dict(borrowed)}:
            base = base | {"taste": borrowed | _taste_stand_ins(taste, borrowed)}
    match own, base:
        case {"body": {"hints": _} as body}, {"body": dict(borrowed)}:
            base = base | {"body": overlay(borrowed | {"sensations": {}}, _body_stand_ins(body))}
    match own, base:
        case {"voice": {"drank": _}}, {"voice": {"silent": silent}}:
            base = overlay(base, {"table": {"ate": silent, "for_you": "{name}"}})
    return base


def _taste_stand_ins(taste: Table, borrowed: Table) -> Table:
    stand_ins: Table = dict.fromkeys(("stale", "occasion", "liking"), _NO_REMARK)
    stand_ins |= {
        for_a_dish: overlay(borrowed, {table: taste[table]}, ("words", "", "taste"))[table]
        for table, for_a_dish in _FOR_A_DISH.items()
        if table in taste and table in borrowed
    }
    if isinstance(sentence := taste.get("sentence", "{clause}."), str) and "nose" in taste:
        stand_ins["dish_look"] = {"any": [sentence.replace("{clause}", "{nose}")]}
    if isinstance(notes := taste.get("notes"), dict) and isinstance(borrowed.get("notes"), dict):
        # A flavour with no word goes by its family.
        stand_ins["notes"] = {id_: each for id_, each in borrowed["notes"].items() if id_ in notes}
    return stand_ins


def _body_stand_ins(body: Table) -> Table:
    stand_ins: Table = {} if "had" in body else {"had": {"together": ""}}
    match body:
        case {"states": {"hangover": str(hangover)}}:
            stand_ins["states"] = {f"hangover_{kind}": hangover for kind in ("mild", "heavy", "eased")}
    match body:
        case {"events": {"vomit": [str(vomit), *_], "crash": [str(crash), *_]}}:
            stand_ins["earlier"] = {"vomit": vomit, "crash": crash}
    return stand_ins
