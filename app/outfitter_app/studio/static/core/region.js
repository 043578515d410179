// A part of a view that is loaded from the service, with its loading and failed states.

import { ApiError } from "./api.js";
import { button, fill, h, notice } from "./dom.js";
import { addressOf } from "./studio.js";

/** Shows what `load(signal)` resolves to, and loads again when the parameters in `watch` change or after a write. */
export function region(studio, { watch, loading, signal = studio.signal }, load) {
  const waiting = () => h("div.loading", null, notice(`${loading}…`, "If this takes long, check on the service."));
  const element = h("div.region", null, waiting());
  let latest;

  async function reload({ moved }) {
    latest?.abort();
    latest = new AbortController();
    const wanted = AbortSignal.any([latest.signal, signal]);
    element.setAttribute("aria-busy", "true");
    let content;
    try {
      content = h("div", null, await load(wanted));
    } catch (error) {
      if (wanted.aborted) return;
      const retry = () => {
        fill(element, waiting());
        reload({ moved: true });
      };
      content = failure(error, retry, addressOf(studio.view.id));
    }
    if (wanted.aborted) return;
    if (moved || !content.isEqualNode(element.firstChild)) fill(element, content);
    element.removeAttribute("aria-busy");
  }

  studio.watch(watch, reload, signal);
  return element;
}

/** `fresh` is an address to start over from, for when the request itself is at fault. */
export function failure(error, retry, fresh) {
  if (!(error instanceof ApiError)) reportError(error);
  const action =
    fresh && isMistake(error) ? h("a.button", { href: fresh }, "Start over") : button("button", "Try again", retry);
  return h("div.failure", { role: "alert" }, notice(error.message, advice(error), action));
}

const isMistake = (error) => [404, 413, 422].includes(error.status);

export function advice(error) {
  if (error.status === 0) return "Check that outfitter serve is running, then try again.";
  if (error.status === 503) return "Wait a moment and try again. A new store needs outfitter train first.";
  if (isMistake(error)) return "Change what you asked for, or start over.";
  return "Try again. If it fails again, the service's log says why.";
}
