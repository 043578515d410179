// Questions and catalog rows, joined into items that can be shown.

import { get } from "./api.js";

// They travel in an address, and proxies limit its length.
const IDS_AT_ONCE = 50;

export const hasColumn = (studio, name) => Object.hasOwn(studio.catalog.columns, name);

/** The catalog's rows for these ids as they stand now, in the same order. A row that it lacks is `missing`. */
export async function lookUp(studio, ids, signal) {
  const distinct = [...new Set(ids)];
  const asked = [];
  while (distinct.length) {
    const filter = JSON.stringify({ item_id: distinct.splice(0, IDS_AT_ONCE) });
    asked.push(studio.api.send(get("items", { filter, k: 1000 }), signal));
  }
  const rows = new Map((await Promise.all(asked)).flatMap(({ items }) => items.map((item) => [item.item_id, item])));
  return ids.map((id) => rows.get(id) ?? { item_id: id, missing: true });
}

/** The answer to a question, with each item's catalog row joined in and its reasons as sentences in `why`. */
export async function ask(studio, request, signal) {
  const answer = await studio.api.send(request, signal);
  const entries = answer.items ?? answer.looks.flatMap((look) => look.items);
  // A reason calls an untitled item by its id, which says little to the eye.
  const cited = hasColumn(studio, "title") ? [] : entries.flatMap(({ reasons = [] }) => reasons);
  const found = await lookUp(studio, idsOf([...entries, ...cited]).filter(Boolean), signal);
  const rows = new Map(found.map((row) => [row.item_id, row]));
  const sentence = ({ text, item_id }) =>
    cited.length && item_id ? text.replace(` ${item_id}`, () => ` ${nameOf(rows.get(item_id))}`) : text;
  for (const entry of entries) Object.assign(entry, rows.get(entry.item_id), { why: entry.reasons?.map(sentence) });
  return answer;
}

export const idsOf = (items) => items.map((item) => item.item_id);

export const nameOf = (item) => item.title || item.category || item.item_id;

/** What tells an item from others of the same name. */
export const detailOf = (item) => (item.title ? item.color : item.category && item.item_id);

export const fullNameOf = (item) => [nameOf(item), detailOf(item)].filter(Boolean).join(", ");

/** Null unless every piece has a price. */
export const totalOf = (items) =>
  items.every((item) => typeof item.price === "number") ? items.reduce((sum, item) => sum + item.price, 0) : null;
