"""Load from wrk on loopback, with a list of requests that it sends in turn."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

CONNECTIONS = 16
_SCRIPT = """
local requests, turn = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, body = line:match("([^\\t]*)\\t(.*)")
    requests[#requests + 1] = wrk.format("POST", path, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(summary, latency)
  local errors = summary.errors
  io.write(string.format("\\n[%f, %d, %d, %d]", summary.requests / summary.duration * 1e6, latency:percentile(50),
    latency:percentile(99), errors.status + errors.timeout + errors.connect + errors.read + errors.write))
end
"""
# Each connection waits a random time between requests, so that they arrive as independent visitors' do.
_PAUSES = "function delay() return math.floor(-math.log(1 - math.random()) * {mean} + 0.5) end"


@dataclass(frozen=True)
class Load:
    rate: float
    median_us: int
    p99_us: int


def load(url, requests, seconds, rate=None):
    """Sends (path, body) pairs as fast as they are answered, or at about `rate` a second."""
    connections = CONNECTIONS if rate is None else max(4, round(rate / 40))
    with tempfile.TemporaryDirectory() as folder:
        script, listing = Path(folder, "script.lua"), Path(folder, "requests.txt")
        script.write_text(_SCRIPT + ("" if rate is None else _PAUSES.format(mean=1000 * connections / rate)))
        listing.write_text("".join(f"{path}\t{json.dumps(body)}\n" for path, body in requests))
        line = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", script, url, "--", listing]
        output = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    *figures, failures = json.loads(output.splitlines()[-1])
    if failures:
        raise RuntimeError(f"{failures} requests to {requests[0][0]} failed")
    return Load(*figures)
