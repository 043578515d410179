// A placement's fields as controls. Each calls `change(fields, done)` with the fields that it sets.

import { button, field, fill, h, options } from "../core/dom.js";
import { columnName } from "../core/format.js";
import { hasColumn } from "../core/shop.js";
import { say } from "./actions.js";

const unlessEmpty = (object) => (Object.values(object).some((it) => it !== undefined) ? object : undefined);

/** An empty box gives undefined, which takes the field out. */
function numberField(label, value, limits, set) {
  const onchange = ({ target }) => target.reportValidity() && set(target.value ? target.valueAsNumber : undefined);
  return field(label, h("input.short", { type: "number", value, onchange, "data-key": label, ...limits }));
}

function selectField(label, choices, chosen, set) {
  const onchange = ({ target }) => set(target.value || undefined);
  return field(label, h("select", { onchange, "data-key": label }, options(choices, chosen)));
}

export function settings(studio, { k, diversity, max_per, model, holdout }, change) {
  const models = studio.versions.models.complete.map((name) => [name, name]);
  const cap = (category) => change({ max_per: unlessEmpty({ ...max_per, category }) });
  const holdOut = (percent) => change({ holdout: percent ? { ...holdout, share: percent / 100 } : undefined });
  const percent = holdout && Number((holdout.share * 100).toFixed(6));
  return h(
    "div.settings",
    null,
    numberField("Items", k, { min: 1, max: 100, placeholder: 10 }, (k) => change({ k })),
    hasColumn(studio, "category") &&
      numberField("Per category", max_per?.category, { min: 1, placeholder: "Any" }, cap),
    numberField("Variety", diversity, { min: 0, max: 1, step: 0.1, placeholder: 0 }, (it) => change({ diversity: it })),
    selectField("Model", [["", "Default"], ...models], model, (model) => change({ model })),
    numberField("Held out, %", percent, { min: 0, max: 99, step: "any", placeholder: 0 }, holdOut),
    holdout &&
      selectField("They get", models, holdout.model ?? "popular", (it) =>
        change({ holdout: { ...holdout, model: it } }),
      ),
  );
}

const inWords = (condition) =>
  condition.constructor === Object
    ? Object.entries(condition)
        .flatMap(([word, value]) => (value === null ? [] : `${word} ${inWords(value)}`))
        .join(", ")
    : [condition].flat().join(" or ");

/** The filter and the boosts: a column, a value and what to do with the items that have it. */
export function rules(studio, fields, change) {
  const [filter, boost] = [fields.filter ?? {}, fields.boost ?? []];
  const facets = Object.entries(studio.catalog.columns).filter(([, it]) => it.type !== "flag" && it.values?.length > 1);
  const values = h("select", { "aria-label": "Value of the rule" });
  const listValues = () => {
    const found = studio.catalog.columns[columns.value]?.values ?? [];
    fill(values, options(found.map(({ value }) => [value, value])));
  };
  const columns = h("select", { onchange: listValues }, options(facets.map(([name]) => [name, columnName(name)])));
  listValues();
  const narrow = (condition) => change({ filter: { ...filter, [columns.value]: condition } });
  const weigh = (weight) => change({ boost: [...boost, { filter: { [columns.value]: values.value }, weight }] });
  const plus = (list) => [...new Set([list ?? [], values.value].flat())];
  const actions = {
    Only: (now) => narrow(plus(now?.constructor === Object ? [] : now)),
    Never: (now) => narrow({ not: plus(now?.not) }),
    Lift: () => weigh(3),
    Bury: () => weigh(0.3),
  };
  const act = ([label, action]) => button("button", label, () => action(filter[columns.value]), { "data-key": label });
  const chip = (label, remove) => button("chip.removable", label, remove, { "aria-label": `Remove the rule ${label}` });
  const phrase = ([name, condition]) => `${columnName(name)}: ${inWords(condition)}`;
  return [
    facets.length > 0 && h("div.settings", null, field("Rule", columns), values, Object.entries(actions).map(act)),
    h(
      "div.chips",
      null,
      Object.entries(filter).map((entry) =>
        chip(phrase(entry), () => change({ filter: unlessEmpty({ ...filter, [entry[0]]: undefined }) })),
      ),
      boost.map((one) =>
        chip(`${Object.entries(one.filter).map(phrase).join(", ")} × ${one.weight}`, () =>
          change({ boost: boost.filter((other) => other !== one) }),
        ),
      ),
    ),
  ];
}

export function asJson(fields, replace) {
  const text = h("textarea", { rows: 10, "aria-label": "The placement as JSON" }, JSON.stringify(fields, null, 2));
  const save = () => {
    try {
      replace(JSON.parse(text.value));
    } catch (error) {
      say(`Not saved. ${error.message}`);
    }
  };
  return h("details.json", null, h("summary", null, "Every field, as JSON"), text, button("button", "Save", save));
}
