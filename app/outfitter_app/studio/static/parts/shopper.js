// Who is shopping: a known shopper (`user`) or a visitor, and what they clicked in this visit (`seen`).

import { get, post } from "../core/api.js";
import { button, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { region } from "../core/region.js";
import { lookUp } from "../core/shop.js";
import { filterOf } from "./filters.js";
import { piece } from "./item.js";
import { pickedRow } from "./picked.js";
import { searchBox } from "./search.js";
import { openSheet } from "./sheet.js";

const VISITOR = "studio-visitor";
const LISTED = 4;
const HISTORY_SHOWN = 12;
const PAST = { view: "Viewed", cart: "In the cart", purchase: "Bought" };

/** Clicks go in `history` and not to `/events`, so playing a shopper teaches the models nothing. */
export function rankRequest(studio, fields) {
  const history = studio.all("seen");
  return post(`users/${encodeURIComponent(studio.one("user") ?? VISITOR)}/rank`, {
    history: history.length ? history : undefined,
    filter: filterOf(studio),
    ...fields,
  });
}

export function shopperPanel(studio) {
  return h(
    "section.panel",
    { "aria-label": "Shopper" },
    h("div.who", null, searchBox(studio, "who", "Find a shopper by id"), choices(studio)),
    history(studio),
    visit(studio),
  );
}

const choices = (studio) =>
  region(studio, { watch: ["who", "user"], loading: "Finding shoppers" }, async (signal) => {
    const { users } = await studio.api.send(get("users", { q: studio.one("who"), k: LISTED }), signal);
    const current = studio.one("user");
    const chip = (user) =>
      button("chip", user ?? "A new visitor", () => studio.go({ user, seen: null }), {
        "aria-pressed": String(user === current),
        "data-key": `user ${user}`,
        title: user,
      });
    const none = studio.one("who") ? "No shopper's id has that. Try a part of it." : "This shop has no orders yet.";
    const ids = new Set([undefined, ...users.map((user) => user.user_id), current]);
    return h("div.chips", null, [...ids].map(chip), !users.length && h("span.muted", null, none));
  });

const history = (studio) =>
  region(studio, { watch: ["user"], loading: "Reading their history" }, async (signal) => {
    const user = studio.one("user");
    if (!user) return null;
    const shopper = await studio.api.send(get(`users/${encodeURIComponent(user)}`), signal);
    const latest = shopper.history.slice(-HISTORY_SHOWN).reverse();
    const shown = (item) => piece(item, { inspect: () => openSheet(studio, item), note: PAST[item.event] });
    return [
      h("h2.eyebrow", null, `Their history · ${counted(shopper.items, "item")}, latest first`),
      h("ul.pieces.scrolling", null, latest.map(shown)),
    ];
  });

const visit = (studio) =>
  region(studio, { watch: ["seen"], loading: "Reading this visit" }, async (signal) => {
    const items = await lookUp(studio, studio.all("seen"), signal);
    if (!items.length)
      return h("p.muted", null, "Click any item as a shopper would, and the list follows. Nothing is recorded.");
    return [h("h2.eyebrow", null, "This visit"), pickedRow(studio, "seen", items)];
  });
