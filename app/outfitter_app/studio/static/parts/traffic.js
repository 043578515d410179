// The service's request rate, latency and cache hits, read again every few seconds.

import { get } from "../core/api.js";
import { fill, h, heading, notice } from "../core/dom.js";
import { counted, number } from "../core/format.js";
import { between, quantile, totalsOf } from "../core/metrics.js";
import { advice } from "../core/region.js";
import { curlLine } from "./curl.js";
import { sparkline, stat } from "./plots.js";

const EVERY_MS = 2_000;
const STEPS = 30;

export function traffic(studio) {
  const [request, { signal }] = [get("metrics"), studio];
  const figures = h("div", null, notice("Reading the traffic…", "If this takes long, check on the service."));
  let samples = [];

  async function poll() {
    try {
      const sample = { ...totalsOf(await studio.api.send(request, signal)), at: performance.now() / 1000 };
      const hasRestarted = sample.requests < samples.at(-1)?.requests;
      samples = [...(hasRestarted ? [] : samples.slice(-STEPS)), sample];
      fill(figures, shown(samples));
    } catch (error) {
      if (signal.aborted) return;
      fill(figures, h("div.failure", null, notice(error.message, `${advice(error)} This retries by itself.`)));
    }
    setTimeout(poll, EVERY_MS);
  }

  poll();
  return h("section", { "aria-label": "Traffic" }, heading("Traffic"), figures, curlLine(studio, request));
}

function shown(samples) {
  const [first, last] = [samples[0], samples.at(-1)];
  const rate = (from, to) => (to.requests - from.requests) / (to.at - from.at);
  const rates = samples.slice(1).map((sample, at) => rate(samples[at], sample));
  const recent = between(first, last);
  const totals = recent.requests ? recent : last;
  const latency = (share) => totals.requests > 0 && number(quantile(totals, share) * 1000, 1);
  const answers = totals.hit + totals.miss;
  const period = recent.requests ? `in the last ${number(last.at - first.at)} s` : "since the service started";
  return [
    h(
      "dl.stats",
      null,
      stat("Requests", rates.length ? number(rates.at(-1), 1) : null, "a second", sparkline(rates, STEPS)),
      stat("Median latency", latency(0.5) || null, "ms"),
      stat("95th percentile", latency(0.95) || null, "ms"),
      stat("Cache hits", answers ? number((100 * totals.hit) / answers) : null, "%"),
    ),
    h(
      "p.muted",
      null,
      totals.requests
        ? `Latency and hits are of ${counted(totals.requests, "recommendation")} ${period}.`
        : "No recommendation has been asked for yet. Build an outfit, and it counts here.",
    ),
  ];
}
