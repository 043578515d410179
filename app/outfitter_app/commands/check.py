import sys
from typing import Annotated

import typer

from outfitter_app.commands.options import ShopArgument


def check(
    shop: ShopArgument,
    items: Annotated[bool, typer.Option("--items", help="Print each item's slot and gender instead, as CSV.")] = False,
) -> None:
    """Say what a shop holds, what is inferred or wrong in it, and what would help most."""
    from outfitter_training import checkup
    from outfitter_training.importers.folder import as_csv
    from outfitter_training.shop import read_shop

    result = checkup.check(read_shop(shop))
    if items:
        sys.stdout.buffer.write(as_csv(result.items))
        return
    sections = {
        "Found": result.found,
        "Inferred": result.inferred,
        "Wrong": result.wrong or ["nothing"],
        "Models": result.models,
        "Would help": result.would_help,
    }
    for label, lines in sections.items():
        for place, line in enumerate(lines):
            typer.echo(f"{'' if place else label:<11} {line}")
