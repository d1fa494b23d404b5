"""What packs and taste cost. Run: python benchmarks/packs.py"""

import tempfile
import time
import timeit
from pathlib import Path

from proofbar.packs import builtin_pack
from proofbar.packs.reading.loading import load_pack
from proofbar.packs.shelf import Shelf
from proofbar.packs.starting import start_pack
from proofbar.taste.taster import Taster
from proofbar.taste.tasting import taste_of


def report(what, action, number):
    best = min(timeit.repeat(action, timer=time.process_time, number=number, repeat=5 if number > 1 else 1))
    print(f"{what:40} {best / number * 1e6:12,.1f} µs of CPU")


def main():
    report("Loading the built-in pack", builtin_pack, 1)
    pack = builtin_pack()
    drink = pack.drinks["negroni"]
    with tempfile.TemporaryDirectory() as folder:
        mine = start_pack("mine", "sleepy", Path(folder)).parent
        shelf = Shelf(Path(folder))
        shelf.get("mine")
        report("Reloading an owner's pack", lambda: load_pack(mine), 3)
        report("Getting the built-in pack", lambda: shelf.get("default"), 10_000)
        report("Getting an owner's unchanged pack", lambda: shelf.get("mine"), 2_000)
    report(
        "Mixing and describing a Negroni",
        lambda: taste_of(
            pack.glass(drink.recipe, drink.method), Taster(), pack.taste, pack.words["en"].taste
        ),
        200,
    )


if __name__ == "__main__":
    main()
