// Reads `/metrics`, counting only the routes that recommend: the studio's own browsing and polling is no traffic.

const RECOMMENDING = new Set(["/outfits/complete", "/outfits/looks", "/users/{id}/rank", "/items/{id}/similar"]);

/** Totals since the service started. `buckets` has, by a bound in seconds, the requests that took no longer. */
export function totalsOf(text) {
  const totals = { requests: 0, hit: 0, miss: 0, buckets: new Map() };
  for (const [, name, listed, figure] of text.matchAll(/^(\w+)\{(.*)\} (\S+)$/gm)) {
    const labels = Object.fromEntries([...listed.matchAll(/(\w+)="([^"]*)"/g)].map((pair) => pair.slice(1)));
    if (name === "outfitter_cache_total") totals[labels.cache] = Number(figure);
    if (name !== "outfitter_request_seconds_bucket" || labels.method !== "POST") continue;
    if (!RECOMMENDING.has(labels.route)) continue;
    const bound = labels.le === "+Inf" ? Infinity : Number(labels.le);
    totals.buckets.set(bound, (totals.buckets.get(bound) ?? 0) + Number(figure));
  }
  return { ...totals, requests: totals.buckets.get(Infinity) ?? 0 };
}

export const between = (first, last) => ({
  requests: last.requests - first.requests,
  hit: last.hit - first.hit,
  miss: last.miss - first.miss,
  buckets: new Map([...last.buckets].map(([bound, count]) => [bound, count - (first.buckets.get(bound) ?? 0)])),
});

/** In seconds, interpolated within its bucket as Prometheus does. Null with no requests. */
export function quantile({ requests, buckets }, share) {
  if (!requests) return null;
  let [floor, below] = [0, 0];
  for (const [bound, count] of buckets) {
    if (bound === Infinity) break;
    if (count >= share * requests) return floor + ((bound - floor) * (share * requests - below)) / (count - below);
    [floor, below] = [bound, count];
  }
  return floor;
}
