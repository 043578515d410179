// What a view is handed: the shop, the API, and the address, which holds all of a view's state.

// Every worker answers from a write within a second of it.
const SETTLED_MS = 1_100;

export class Studio {
  #watchers = new Set();
  #leaving = new AbortController();
  #writes = 0;

  constructor(api, catalog, versions) {
    this.api = api;
    this.catalog = catalog;
    this.versions = versions;
    this.view = null;
    this.params = new URLSearchParams();
  }

  /** Aborts when the view is left. */
  get signal() {
    return this.#leaving.signal;
  }

  enter(view, params) {
    this.leave();
    this.#leaving = new AbortController();
    this.view = view;
    this.params = params;
  }

  leave() {
    this.#leaving.abort();
  }

  one(name) {
    return this.params.get(name) || undefined;
  }

  all(name) {
    return [...new Set(this.params.getAll(name))].filter(Boolean);
  }

  /** Sets parameters of the address to a value, a list or null. With `replace`, Back skips the step. */
  go(changes, { replace = false } = {}) {
    const params = new URLSearchParams(this.params);
    for (const [name, values] of Object.entries(changes)) {
      params.delete(name);
      for (const value of new Set([values].flat())) if (value) params.append(name, value);
    }
    history[replace ? "replaceState" : "pushState"](null, "", addressOf(this.view.id, params));
    this.follow(params);
  }

  follow(params) {
    this.params = params;
    for (const check of this.#watchers) check();
  }

  /** Calls `listener` now, after each write and when a named parameter changes. It is told which it was. */
  watch(names, listener, signal = this.signal) {
    let before = {};
    const check = () => {
      const now = { asked: JSON.stringify(names.map((name) => this.all(name))), writes: this.#writes };
      const moved = now.asked !== before.asked;
      if (!moved && now.writes === before.writes) return;
      before = now;
      listener({ moved });
    };
    this.#watchers.add(check);
    signal.addEventListener("abort", () => this.#watchers.delete(check));
    check();
  }

  /** Sends a write, and has the view ask everything again. */
  async write(request) {
    const answer = await this.api.send(request);
    const refresh = () => {
      this.#writes += 1;
      this.follow(this.params);
    };
    refresh();
    setTimeout(refresh, SETTLED_MS);
    return answer;
  }
}

// The state is in the fragment, which keeps shoppers' ids out of the logs of proxies.
export const addressOf = (id, params) => `#/${id}${params?.size ? `?${params}` : ""}`;

export function currentAddress() {
  const [, id, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { id, params: new URLSearchParams(query) };
}
