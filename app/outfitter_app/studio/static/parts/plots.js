import { h } from "../core/dom.js";

/** A large figure under its name. */
export const stat = (name, value, unit, ...below) =>
  h(
    "div.stat",
    null,
    h("dt", null, name),
    h("dd", null, h("b", null, value ?? "–"), value && unit && ` ${unit}`, below),
  );

/** The latest `places` values, which enter from the right. */
export function sparkline(values, places) {
  const top = Math.max(...values) || 1;
  const points = values.map((value, at) => `${places - values.length + at},${(1 - value / top).toFixed(3)}`).join(" ");
  const frame = { viewBox: `0 0 ${places - 1} 1`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return h("svg.spark", frame, h("polyline", { points }));
}

/** Bars from 0 to 1. A row is `{label, note, value, text, strong}`. */
export const bars = (title, rows) =>
  h(
    "figure.bars",
    null,
    h("figcaption", null, title),
    h(
      "ul",
      null,
      rows.map(({ label, note, value, text, strong }) =>
        h(
          strong ? "li.strong" : "li",
          null,
          h("span", null, label, note && h("small", null, ` ${note}`)),
          h("span.bar", { "--share": value }),
          h("span.price", null, text),
        ),
      ),
    ),
  );
