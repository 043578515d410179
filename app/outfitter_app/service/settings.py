"""The service's settings, read from `OUTFITTER_*` variables."""

import re
from typing import Annotated, Any, Self

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from redis.connection import parse_url

from outfitter.errors import OutfitterError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="OUTFITTER_", env_ignore_empty=True, allow_inf_nan=False)

    store: str = "artifacts"
    redis_url: str | None = Field(None, repr=False)
    redis_timeout: Annotated[float, Field(gt=0)] = 0.1
    cache_ttl: Annotated[float, Field(ge=0, le=1e9)] = 600
    api_key: SecretStr | None = None
    read_key: SecretStr | None = None
    shopify_secret: SecretStr | None = None
    user_key: SecretStr | None = None
    read_columns: Annotated[list[str], NoDecode] = []
    cors_origins: Annotated[list[str], NoDecode] = []
    # For a container whose port is published on its host's loopback alone, and so may listen widely with no key.
    published_on_loopback: bool = False
    # Where the workers of one `serve` meet. It sets this itself.
    workers_folder: str | None = None

    @field_validator("redis_url")
    @classmethod
    def _is_a_redis_url(cls, url: str | None) -> str | None:
        if url is not None:
            parse_url(url)  # type: ignore[no-untyped-call]
        return url

    @field_validator("api_key", "read_key", "shopify_secret", mode="before")
    @classmethod
    def _fits_a_header(cls, key: str | None) -> str | None:
        # A key that was read from a file often ends in a newline.
        if key is not None and not re.fullmatch(r"[!-~]+", key := key.strip()):
            raise ValueError("a key is made of letters, digits and punctuation, with no spaces")
        return key

    @field_validator("read_columns", "cors_origins", mode="before")
    @classmethod
    def _split(cls, listed: Any) -> list[str]:
        parts = listed.split(",") if isinstance(listed, str) else listed
        return [part.strip().lower() for part in parts if part.strip()]

    @field_validator("cors_origins")
    @classmethod
    def _are_origins(cls, origins: list[str]) -> list[str]:
        for origin in origins:
            if not re.fullmatch(r"\*|https?://[^/\s*]+/?", origin):
                raise ValueError(f"{origin!r} is not an origin, such as https://shop.example")
        return [origin.removesuffix("/") for origin in origins]

    @classmethod
    def from_environment(cls) -> Self:
        try:
            settings = cls()
        except ValidationError as error:
            first = error.errors()[0]
            problem = first["msg"].removeprefix("Value error, ")
            raise OutfitterError(f"OUTFITTER_{str(first['loc'][0]).upper()}: {problem}") from None
        if settings.read_key and settings.api_key in (None, settings.read_key):
            raise OutfitterError("OUTFITTER_READ_KEY limits nothing unless OUTFITTER_API_KEY is set, to another key")
        if "*" in settings.cors_origins and not settings.api_key:
            raise OutfitterError("OUTFITTER_CORS_ORIGINS=* would open the service to every site: set OUTFITTER_API_KEY")
        if settings.shopify_secret and not (settings.user_key and settings.user_key.get_secret_value().strip()):
            raise OutfitterError("OUTFITTER_SHOPIFY_SECRET needs OUTFITTER_USER_KEY: the key that the import used")
        return settings
