// One item in a dialog: its row of the catalog, its stock, and what could take its place.

import { post } from "../core/api.js";
import { button, h, heading, notice } from "../core/dom.js";
import { columnName, price, webAddress } from "../core/format.js";
import { region } from "../core/region.js";
import { ask, fullNameOf, idsOf, nameOf, totalOf } from "../core/shop.js";
import { setStock } from "./actions.js";
import { curlLine } from "./curl.js";
import { filterWithin } from "./filters.js";
import { card, photo, reasonList } from "./item.js";

const SUBSTITUTES = 12;
const FACTS = ["item_id", "category", "color", "gender", "size", "tags"];

/** `outfit` is the items that this one is worn with, itself included, and `wear(ids)` takes them after a swap. */
export function openSheet(studio, item, { outfit, wear } = {}) {
  const closing = new AbortController();
  const signal = AbortSignal.any([closing.signal, studio.signal]);
  const then = (action) => (chosen) => {
    dialog.close();
    action(chosen);
  };
  const swap = (other) => wear(idsOf(outfit).map((id) => (id === item.item_id ? other.item_id : id)));
  const choice = outfit
    ? { verb: "Swap for", choose: then(swap) }
    : { verb: "Show", choose: then((other) => openSheet(studio, other)) };
  const rest = outfit?.filter((other) => other.item_id !== item.item_id);

  const dialog = h(
    "dialog.sheet",
    {
      "aria-label": fullNameOf(item),
      onclose: () => {
        closing.abort();
        dialog.remove();
      },
      onclick: ({ target }) => target === dialog && dialog.close(),
    },
    h(
      "div",
      null,
      button("corner", "×", () => dialog.close(), { "aria-label": "Close" }),
      about(
        item,
        then(() => setStock(studio, item, !item.in_stock)),
      ),
      !item.missing &&
        h(
          "section",
          null,
          heading(outfit ? "Swap it for" : "Similar pieces"),
          region(studio, { watch: [], loading: "Finding substitutes", signal }, (signal) =>
            substitutes(studio, item, rest, choice, signal),
          ),
        ),
    ),
  );
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

function about(item, flipStock) {
  const facts = FACTS.map((name) => [name, [item[name] ?? []].flat().join(", ")]).filter(([, text]) => text);
  const href = webAddress(item.url);
  return h(
    "div.about",
    null,
    photo(item),
    h(
      "div",
      null,
      item.brand && h("p.eyebrow", null, item.brand),
      h("h2", null, nameOf(item)),
      h("p.total", null, price(item.price)),
      item.description && h("p.muted", null, item.description),
      reasonList(item),
      h(
        "dl.facts",
        null,
        facts.map(([name, text]) => [h("dt", null, columnName(name)), h("dd", null, text)]),
      ),
      h(
        "div.row",
        null,
        !item.missing && button("button", item.in_stock ? "Mark sold out" : "Put back in stock", flipStock),
        href && h("a.quiet", { href, target: "_blank", rel: "noreferrer" }, "Product page"),
      ),
    ),
  );
}

async function substitutes(studio, item, rest, choice, signal) {
  const request = post(`items/${encodeURIComponent(item.item_id)}/similar`, {
    items: rest?.length ? idsOf(rest) : undefined,
    k: SUBSTITUTES,
    filter: rest && filterWithin(studio, totalOf(rest)),
  });
  const { items } = await ask(studio, request, signal);
  const cards = items.map((other) => card(other, choice));
  const none = notice("Nothing can take its place", "Raise the budget, remove a filter, or put items back in stock.");
  return [items.length ? h("ul.cards.four", null, cards) : none, curlLine(studio, request)];
}
