import { get } from "../core/api.js";
import { h, heading, notice } from "../core/dom.js";
import { region } from "../core/region.js";
import { lookUp } from "../core/shop.js";
import { addressOf } from "../core/studio.js";
import { curlLine } from "../parts/curl.js";
import { page } from "../parts/frame.js";
import { lookCard } from "../parts/look.js";
import { pageOf, pager } from "../parts/pager.js";
import { openSheet } from "../parts/sheet.js";

const PAGE_SIZE = 12;
const inBuilder = (ids) => addressOf("outfits", new URLSearchParams(ids.map((id) => ["item", id])));

export default {
  id: "approved",
  label: "Approved",
  keeps: [],
  render: (studio) => page("Approved looks", null, looks(studio)),
};

const looks = (studio) =>
  region(studio, { watch: ["page"], loading: "Fetching the looks" }, async (signal) => {
    const offset = (pageOf(studio) - 1) * PAGE_SIZE;
    // The one extra look tells whether there is another page.
    const request = get("outfits", { k: PAGE_SIZE + 1, offset });
    const found = await studio.api.send(request, signal);
    const rows = await lookUp(
      studio,
      found.flatMap((look) => look.items),
      signal,
    );
    const wear = (ids) => location.assign(inBuilder(ids));
    const cards = found.slice(0, PAGE_SIZE).map((look, place) => {
      const items = rows.splice(0, look.items.length);
      return lookCard(
        studio,
        { items, approved: true },
        {
          title: `Look ${offset + place + 1}`,
          swap: (item) => openSheet(studio, item, { outfit: items, wear }),
          edit: h("a.quiet", { href: inBuilder(look.items) }, "Edit a copy"),
        },
      );
    });
    const build = h("a.button", { href: addressOf("outfits") }, "Build an outfit");
    return [
      heading("Newest first", h("p.muted", null, "Shoppers see these first, and the next training learns from them")),
      cards.length
        ? h("div.looks.many", null, cards)
        : notice("No approved look here yet", "Approve a look in the outfit builder, and it appears here.", build),
      pager(studio, found.length > PAGE_SIZE),
      curlLine(studio, request),
    ];
  });
