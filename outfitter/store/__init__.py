"""The artifact store: immutable, checksummed versions, and a pointer to the current one."""

from outfitter.store.folder import Store
from outfitter.store.part import Part, Stored
from outfitter.store.version import Draft, Manifest, ModelEntry, Version

__all__ = ["Draft", "Manifest", "ModelEntry", "Part", "Store", "Stored", "Version"]
