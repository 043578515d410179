"""The libraries that only the papers' baselines need."""

from importlib import import_module
from types import ModuleType

from outfitter.errors import OutfitterError


def research_library(name: str, model: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise OutfitterError(
            f"{model} needs {error.name}, which comes with the research extra: pip install 'outfitter[research]'"
        ) from None
