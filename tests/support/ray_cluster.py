"""Ray nodes on loopback. As a program, this is `ray` without the parts that would reach out."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.processes import Process, environment, free_port

# At 0, Ray takes 127.0.0.1 rather than find its address by a route outwards.
_SEVERAL_MACHINES = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
# For every process that joins.
ON_LOOPBACK = {
    _SEVERAL_MACHINES: "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


class RayNode(Process):
    """A head, or a node that joins `head`. `folder` needs a short path, as it holds sockets."""

    def __init__(self, folder, head=None, cores=1):
        self.address = head.address if head else f"127.0.0.1:{free_port()}"
        as_head = ["--head", "--port", self.address.split(":")[1], "--include-dashboard=false", "--temp-dir", folder]
        line = [sys.executable, "-m", __name__, "start", "--block", "--node-ip-address", "127.0.0.1"]
        line += ["--num-cpus", cores, "--num-gpus", 0, "--object-store-memory", 500_000_000, "--disable-usage-stats"]
        line += ["--address", self.address] if head else as_head
        variables = environment() | ON_LOOPBACK | {"PYTHONUNBUFFERED": "1", "TMPDIR": str(folder)}
        super().__init__(line, variables, Path(__file__).parents[2])

    def is_up(self):
        return "Ray runtime started" in self.log

    def busy_workers(self):
        """The ids of this node's processes that are running a task."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                own = os.getsid(int(process.name)) == self.process.pid
                if own and (process / "cmdline").read_bytes().startswith(b"ray::_run"):
                    found.append(int(process.name))
        return found


if __name__ == "__main__":
    # Adding a node needs it at 1, so this process is told its address instead. Its children get the 0.
    os.environ[_SEVERAL_MACHINES] = "1"
    from ray._private import services
    from ray._private.node import Node
    from ray.scripts.scripts import main

    os.environ[_SEVERAL_MACHINES] = "0"
    services.node_ip_address_from_perspective = lambda *_: "127.0.0.1"
    # Even with the dashboard and usage statistics off, that process asks cloud metadata addresses and reports home.
    Node.start_api_server = lambda *_, **__: None
    main()
