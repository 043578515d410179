"""The service's settings, read from `OUTFITTER_*` variables."""

from typing import Annotated, Self

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from redis.connection import parse_url

from outfitter.errors import OutfitterError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="OUTFITTER_", env_ignore_empty=True, allow_inf_nan=False)

    store: str = "artifacts"
    redis_url: str | None = None
    redis_timeout: Annotated[float, Field(gt=0)] = 0.1
    cache_ttl: Annotated[float, Field(ge=0, le=1e9)] = 600

    @field_validator("redis_url")
    @classmethod
    def _is_a_redis_url(cls, url: str | None) -> str | None:
        if url is not None:
            parse_url(url)
        return url

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            first = error.errors()[0]
            raise OutfitterError(f"OUTFITTER_{str(first['loc'][0]).upper()}: {first['msg']}") from None
