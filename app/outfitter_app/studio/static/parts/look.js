import { button, h } from "../core/dom.js";
import { price } from "../core/format.js";
import { fullNameOf, idsOf, nameOf, totalOf } from "../core/shop.js";
import { approveButton } from "./actions.js";
import { photo } from "./item.js";

const HEAD_TO_TOE = ["outer", "top", "one-piece", "bottom", "underwear", "shoes", "bag", "accessory"];
const GARMENTS = HEAD_TO_TOE.indexOf("shoes");
const placeOf = (item) => (HEAD_TO_TOE.includes(item.slot) ? HEAD_TO_TOE.indexOf(item.slot) : HEAD_TO_TOE.length);

/** A look laid out as on a stylist's table, with its bill. `swap(item)` opens a piece, and `edit` is an element. */
export function lookCard(studio, { items, approved = false }, { title, swap, edit }) {
  const ordered = items.toSorted((one, other) => placeOf(one) - placeOf(other));
  const total = price(totalOf(items));
  const laid = (item) => h(placeOf(item) < GARMENTS ? "span.laid" : "span.laid.minor", { onclick: () => swap(item), title: fullNameOf(item) }, photo(item));
  const row = ({ items, height }) => h("div", { "--height": height }, items.map(laid));
  const line = (item) =>
    h(
      "li",
      { "data-item": item.item_id },
      button(
        "line",
        [
          h("span.name", null, nameOf(item), item.title && item.color && h("span.muted", null, ` ${item.color}`)),
          h("span.hint", null, "Swap"),
          h("span.price", null, price(item.price)),
        ],
        () => swap(item),
        { "aria-label": `Swap ${fullNameOf(item)}`, "data-key": `${title} ${item.item_id}` },
      ),
    );
  return h(
    "article.look",
    { "aria-label": title },
    h(
      "div.board",
      null,
      columnsOf(ordered).map((rows) => h("div", null, rows.map(row))),
      approved && h("span.seal", null, "Approved"),
    ),
    h("header", null, h("h3", null, title), total && h("p.total", null, h("span.unseen", null, "Total "), total)),
    h("ul.bill", null, ordered.map(line)),
    h("footer", null, items.length > 1 && approveButton(studio, idsOf(items), approved), edit),
  );
}

/** Two columns of rows. One is what is worn on the body, and the other the coat over what finishes the look. */
function columnsOf(ordered) {
  const rest = [...ordered];
  const [coats, garments] = [1, GARMENTS].map((end) => rest.splice(0, rest.filter((item) => placeOf(item) < end).length));
  if (!garments.length) garments.push(...rest.splice(0, 1));
  // Beside a coat, a dress leaves room below for half of the rest.
  const below = coats.length && garments.length === 1 ? rest.splice(0, Math.ceil(rest.length / 2)) : [];
  const side = [...rowsOf(coats, 1, 2), ...rowsOf(rest, coats.length || rest.length > 3 ? 2 : 1, 1)];
  const body = [...rowsOf(garments, garments.length > 3 ? 2 : 1, 2), ...rowsOf(below, 2, 1)];
  return (coats.length ? [side, body] : [body, side]).filter((rows) => rows.length);
}

const rowsOf = (items, width, height) =>
  [...Map.groupBy(items, (_, place) => Math.floor(place / width)).values()].map((items) => ({ items, height }));
