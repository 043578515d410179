"""The libraries that only the papers' baselines need."""

from importlib import import_module
from types import ModuleType

from outfitter.extras import naming_the_extra


def research_library(name: str, model: str) -> ModuleType:
    with naming_the_extra(model):
        return import_module(name)
