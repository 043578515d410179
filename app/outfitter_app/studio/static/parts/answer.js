// What goes with any answer: which model gave it, and what to do when it is empty.

import { button, h, notice } from "../core/dom.js";

export const modelNote = ({ model }) => h("p.muted", null, model === "popular" ? "From best-sellers" : `By ${model}`);

export function nothing(studio, title, otherwise) {
  const limits = ["budget", "filter", "category"].filter((name) => studio.one(name));
  if (!limits.length) return notice(title, otherwise);
  const lift = () => studio.go(Object.fromEntries(limits.map((name) => [name, null])));
  const advice = limits.includes("budget") ? "Raise the budget or remove a filter." : "Remove a filter.";
  return notice(title, advice, button("button", "Lift the limits", lift));
}
