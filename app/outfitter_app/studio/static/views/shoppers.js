import { h, heading } from "../core/dom.js";
import { region } from "../core/region.js";
import { ask } from "../core/shop.js";
import { modelNote, nothing } from "../parts/answer.js";
import { curlLine } from "../parts/curl.js";
import { filterFields } from "../parts/filters.js";
import { page, withCatalog } from "../parts/frame.js";
import { card, reasonList } from "../parts/item.js";
import { adding } from "../parts/picked.js";
import { openSheet } from "../parts/sheet.js";
import { rankRequest, shopperPanel } from "../parts/shopper.js";

const SHOWN = 24;
const QUESTION = ["user", "seen", "filter"];

export default {
  id: "shoppers",
  label: "Shoppers",
  keeps: QUESTION,
  render(studio) {
    const click = { verb: "Look at", choose: adding(studio, "seen"), inspect: (item) => openSheet(studio, item) };
    const list = region(studio, { watch: QUESTION, loading: "Ranking the catalog" }, async (signal) => {
      const request = rankRequest(studio, { k: SHOWN, explain: true });
      const answer = await ask(studio, request, signal);
      const cards = answer.items.map((item) => card(item, { ...click, extra: reasonList(item) }));
      return [
        heading("What they see", modelNote(answer)),
        cards.length
          ? h("ol.cards", null, cards)
          : nothing(studio, "Nothing is left to show", "Pick another shopper, or put items back in stock."),
        curlLine(studio, request),
      ];
    });
    const shown = h("section", { "aria-label": "What they see" }, list);
    return withCatalog(studio, click, page("Follow a shopper", filterFields(studio), shopperPanel(studio), shown));
  },
};
