// The outfit so far: the pieces in the address (`item`), their total, and whether they are an approved look.

import { get } from "../core/api.js";
import { button, h, notice } from "../core/dom.js";
import { counted, price } from "../core/format.js";
import { region } from "../core/region.js";
import { lookUp, totalOf } from "../core/shop.js";
import { approveButton } from "./actions.js";
import { pickedRow } from "./picked.js";

export const wearing = (studio) => (ids) => studio.go({ item: ids });

export function outfitPanel(studio) {
  const content = region(studio, { watch: ["item"], loading: "Laying out the pieces" }, async (signal) => {
    const ids = studio.all("item");
    if (!ids.length) return notice("Start with one piece", "Search the catalog and click an item to build around it.");
    const [items, looks] = await Promise.all([
      lookUp(studio, ids, signal),
      ids.length > 1 ? studio.api.send(get("outfits"), signal) : [],
    ]);
    const approved = looks.some(({ items }) => items.length === ids.length && items.every((id) => ids.includes(id)));
    return h(
      "div.outfit",
      null,
      pickedRow(studio, "item", items, { outfit: items, wear: wearing(studio) }),
      h(
        "div.sum",
        null,
        h(
          "div",
          null,
          h("p.eyebrow", null, approved ? "Approved look" : counted(ids.length, "piece")),
          h("p.total", null, price(totalOf(items))),
        ),
        ids.length > 1 && !items.some((item) => item.missing) && approveButton(studio, ids, approved),
        button("quiet", "Clear", () => studio.go({ item: null })),
      ),
    );
  });
  return h("section.panel.pinned", { "aria-label": "Your outfit" }, content);
}
