// What stands in for a photo: an outline of what is worn in the item's slot, and its kind in words.

import { h } from "../core/dom.js";
import { nameOf } from "../core/shop.js";

const HANGER = "M20 16a4 4 0 1 1 4 4v3L5 35h38L24 23";
const OUTLINES = new Map([
  ["top", "M18 9 9 12 3 22l7 3 3-5v20h22V20l3 5 7-3-6-10-9-3c-1 6-11 6-12 0Z"],
  ["bottom", "M16 4h16l3 40h-8l-3-27-3 27h-8ZM16 8h16M24 8v9"],
  ["one-piece", "M19 4v5l-2 4 2 7-8 22q13 4 26 0l-8-22 2-7-2-4V4M19 9l5 4 5-4M19 20h10"],
  ["outer", "M19 4l-8 4-5 26 5 1 4-19-2 28h22l-2-28 4 19 5-1-5-26-8-4ZM19 4l5 13 5-13M24 17v27M19 4l-2 7 7 6 7-6-2-7"],
  ["shoes", "M5 17q7 6 13-1l10 8q14 2 16 7v4H4ZM4 31h40M22 19l-2 3M26 22l-2 3"],
  ["bag", "M10 19h28l3 22H7ZM17 24V14a7 7 0 0 1 14 0v10"],
  ["accessory", "M24 12l9 9v22H15V21ZM24 19a2 2 0 1 0 .1 0M24 19c-6-8-2-15 3-14s3 7-1 9"],
]);

export const tile = (item) =>
  h(
    "span.tile",
    { "aria-hidden": "true" },
    h("svg", { viewBox: "0 0 48 48" }, h("path", { d: OUTLINES.get(item.slot) ?? HANGER })),
    h("span", null, item.category ?? nameOf(item)),
  );
