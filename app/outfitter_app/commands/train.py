import time
from typing import TYPE_CHECKING

import typer

from outfitter_app.commands.options import (
    DEFAULT_STORE,
    ModelsOption,
    PhotosOption,
    SeedOption,
    ShopArgument,
    StoreOption,
    ThreadsOption,
    model_names,
)

if TYPE_CHECKING:
    from outfitter_training.train import Outcome


def train(
    shop: ShopArgument,
    store: StoreOption = DEFAULT_STORE,
    models: ModelsOption = "",
    photos: PhotosOption = True,
    seed: SeedOption = 0,
    threads: ThreadsOption = None,
) -> None:
    """Train on a shop, write a new version to the store and make it current."""
    from outfitter.store import Store
    from outfitter_app.commands.progress import shown_run
    from outfitter_training import train as training
    from outfitter_training.shop import read_shop

    started = time.monotonic()
    opened, names = Store(store), model_names(models)
    training.check_names(names)
    with shown_run(seed, threads) as run:
        outcome = training.train(read_shop(shop), opened, run, names)
    opened.use(outcome.version.name)
    _summarise(outcome, time.monotonic() - started)


def _summarise(outcome: "Outcome", seconds: float) -> None:
    version, manifest = outcome.version, outcome.version.manifest
    megabytes = sum((version.folder / file).stat().st_size for file in manifest.files) / 1e6
    lines = [("Read", ", ".join(f"{count:,} {what}" for what, count in manifest.read.items() if count))]
    lines += [("Left out", f"{count:,} {what}") for what, count in manifest.left_out.items()]
    lines += [(job.title(), ", ".join(models)) for job, models in manifest.models.items()]
    lines += [("Skipped", f"{name}: {why}") for (_, name), why in outcome.skipped.items()]
    lines += [("Wrote", f"{version.folder} ({megabytes:,.1f} MB, {seconds:,.0f} s)"), ("Current", version.name)]
    for label, text in lines:
        typer.echo(f"{label:<9} {text}")
