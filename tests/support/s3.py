"""An S3 server on loopback."""

import sys

import httpx

from tests.support.processes import Process, free_port


class S3Server(Process):
    """Moto's, with one bucket. `variables` name it with keys and a region, so that no client looks elsewhere."""

    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ENDPOINT_URL_S3": self.url,
            "AWS_METADATA_ENDPOINT": self.url,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_REGION": "us-east-1",
            "NO_PROXY": "127.0.0.1",
        }
        line = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", self.port]
        super().__init__(line, self.variables | {"AWS_EC2_METADATA_DISABLED": "true"})

    def is_up(self):
        return httpx.put(f"{self.url}/shop", trust_env=False, timeout=60).status_code == 200
