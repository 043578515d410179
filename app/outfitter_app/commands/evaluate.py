import json
from typing import Annotated

import typer

from outfitter_app.commands.options import PhotosOption, SeedOption, ShopArgument, ThreadsOption, model_names


def evaluate(
    shop: ShopArgument,
    models: Annotated[
        str, typer.Option(metavar="A,B", help="The models to measure.  [default: the standard ones]")
    ] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON, and nothing else.")] = False,
    questions: Annotated[int, typer.Option(min=1, help="The most questions to ask for each job.")] = 20_000,
    photos: PhotosOption = True,
    seed: SeedOption = 0,
    threads: ThreadsOption = None,
) -> None:
    """Train on a shop, ask held-out questions and print how well each model answers. No store is changed."""
    from outfitter_app.commands.progress import shown_run
    from outfitter_training import evaluation
    from outfitter_training.evaluation.table import as_text
    from outfitter_training.shop import read_shop
    from outfitter_training.train import check_names

    names = model_names(models)
    check_names(names)
    with shown_run(seed, threads) as run:
        exam = evaluation.prepare(read_shop(shop), seed, questions)
        found = evaluation.evaluate(exam, run, names)
    if as_json:
        typer.echo("\n".join(found.notes), err=True)
    typer.echo(json.dumps(found.values) if as_json else as_text(found))
