// The budget and the filters. In the address, a filter is `filter=column:value`.

import { button, field, fill, h, options } from "../core/dom.js";
import { columnName } from "../core/format.js";
import { hasColumn } from "../core/shop.js";

function chosen(studio) {
  const columns = Object.keys(studio.catalog.columns);
  return studio.all("filter").map((entry) => {
    const column = columns.findLast((name) => entry.startsWith(`${name}:`)) ?? entry.split(":")[0];
    return { entry, column, value: entry.slice(column.length + 1) };
  });
}

/** A request's `filter`, with `more` conditions. Undefined if there are none. */
export function filterOf(studio, more = {}) {
  const groups = [...Map.groupBy(chosen(studio), ({ column }) => column)];
  const filter = { ...Object.fromEntries(groups.map(([name, all]) => [name, all.map(({ value }) => value)])), ...more };
  return Object.keys(filter).length ? filter : undefined;
}

export function budgetOf(studio) {
  const budget = Number(studio.one("budget"));
  return hasColumn(studio, "price") && Number.isFinite(budget) ? budget : undefined;
}

/** The filter for one more piece, when so much of the budget is spent. */
export function filterWithin(studio, spent, more = {}) {
  const budget = budgetOf(studio);
  if (budget === undefined) return filterOf(studio, more);
  return filterOf(studio, { ...more, price: { max: Number((budget - spent).toFixed(4)) } });
}

export function budgetField(studio) {
  if (!hasColumn(studio, "price")) return null;
  const onchange = () => input.reportValidity() && studio.go({ budget: input.value });
  const input = h("input.short", { type: "number", min: 0, step: "any", placeholder: "Any", onchange });
  studio.watch(["budget"], ({ moved }) => moved && (input.value = budgetOf(studio) ?? ""));
  return field("Budget", input);
}

/** A column and a value to add, and the filters in force. Values of one column are alternatives. */
export function filterFields(studio) {
  const facets = Object.entries(studio.catalog.columns).filter(([, it]) => it.type !== "flag" && it.values?.length > 1);
  const values = h("select", { "aria-label": "Value to filter on" });
  const columns = h(
    "select",
    { onchange: () => listValues() },
    options(
      facets.map(([name]) => [name, columnName(name)]),
      hasColumn(studio, "color") && "color",
    ),
  );
  const listValues = () => {
    const names = (studio.catalog.columns[columns.value]?.values ?? []).map(({ value }) => String(value));
    names.sort((one, other) => one.localeCompare(other));
    fill(values, options([["", "Choose"], ...names.map((name) => [name, name])]));
  };
  const apply = () => {
    if (!values.value) return values.focus();
    studio.go({ filter: [...studio.all("filter"), `${columns.value}:${values.value}`] });
    values.value = "";
  };
  listValues();

  const chips = h("div.chips");
  const chip = ({ entry, column, value }) => {
    const remove = () => studio.go({ filter: studio.all("filter").filter((other) => other !== entry) });
    const label = `${columnName(column)}: ${value}`;
    return button("chip.removable", label, remove, { "aria-label": `Remove the filter ${label}`, "data-key": "chip" });
  };
  studio.watch(["filter"], ({ moved }) => moved && fill(chips, chosen(studio).map(chip)));
  return [
    facets.length > 0 && h("div.pair", null, field("Filter", columns), values, button("button", "Apply", apply)),
    chips,
  ];
}
