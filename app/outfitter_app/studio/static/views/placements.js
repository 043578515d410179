import { get, post } from "../core/api.js";
import { button, field, h, heading, notice, options } from "../core/dom.js";
import { failure, region } from "../core/region.js";
import { ask, fullNameOf, lookUp } from "../core/shop.js";
import { say, write } from "../parts/actions.js";
import { modelNote } from "../parts/answer.js";
import { curlLine } from "../parts/curl.js";
import { page, withCatalog } from "../parts/frame.js";
import { card, piece } from "../parts/item.js";
import { asJson, rules, settings } from "../parts/placement.js";
import { openSheet } from "../parts/sheet.js";

const CLICKS = [
  ["", "Previews around it"],
  ["pin", "Pins it"],
  ["exclude", "Bans it"],
];
const NAMING = { required: true, pattern: "[A-Za-z0-9][\\w.\\-]{0,63}", title: "Letters, digits, - and _" };

export default {
  id: "placements",
  label: "Placements",
  keeps: ["placement", "around"],
  render(studio) {
    const click = h("select", null, options(CLICKS));
    let mark;
    const choose = (item) => (click.value ? mark?.(click.value, item) : studio.go({ around: item.item_id }));
    const content = region(studio, { watch: this.keeps, loading: "Fetching the placements" }, async (signal) => {
      const all = new Map(Object.entries(await studio.api.send(get("placements"), signal)));
      const name = all.has(studio.one("placement")) ? studio.one("placement") : [...all.keys()][0];
      mark = name && marking(studio, name, all.get(name));
      const none = notice("No placement yet", "A placement is one spot on your site, such as product-page. Name one.");
      const below = name
        ? [editor(studio, name, all.get(name)), await preview(studio, name, all.get(name), signal)]
        : none;
      return h("div.stack", null, picker(studio, all, name), below);
    });
    const main = page("Steer a placement", field("A click in the catalog", click), content);
    return withCatalog(studio, { verb: "Choose", choose }, main);
  },
};

/** Null for `fields` deletes it. */
function store(studio, name, fields, before, done = `${name} is saved, and shoppers see it now.`) {
  const request = { method: fields ? "PUT" : "DELETE", path: `placements/${name}`, body: fields ?? undefined };
  return write(studio, request, done, () => store(studio, name, before, fields, "Undone."));
}

/** The pins and bans of the item being previewed or, with none, those of every page. */
function marksOf(studio, fields) {
  const own = studio.one("around") ? fields.for_items?.[studio.one("around")] : fields;
  return { pin: own?.pin ?? [], exclude: own?.exclude ?? [] };
}

/** Puts an item in `list` and takes it out of the other. With no list, it leaves both. */
const marking = (studio, name, fields) => (list, item) => {
  const marks = marksOf(studio, fields);
  for (const kind of Object.keys(marks)) marks[kind] = marks[kind].filter((id) => id !== item.item_id);
  if (list) marks[list].push(item.item_id);
  const around = studio.one("around");
  const changed = around ? { for_items: { ...fields.for_items, [around]: marks } } : marks;
  const what = { pin: "pinned", exclude: "banned" }[list] ?? "neither pinned nor banned";
  return store(studio, name, { ...fields, ...changed }, fields, `${fullNameOf(item)} is ${what} here.`);
};

function picker(studio, all, name) {
  const input = h("input", NAMING);
  const create = async (event) => {
    event.preventDefault();
    if (all.has(input.value)) return say(`There is a placement named ${input.value} already.`);
    await store(studio, input.value, { k: 4 }, null);
    studio.go({ placement: input.value });
  };
  const onchange = ({ target }) => studio.go({ placement: target.value });
  const names = [...all.keys()].map((it) => [it, it]);
  return h(
    "form.settings",
    { onsubmit: create },
    name && field("Placement", h("select", { onchange, "data-key": "placement" }, options(names, name))),
    name && button("quiet", "Delete", () => store(studio, name, null, all.get(name), `${name} is deleted.`)),
    field("New", input),
    h("button.button", null, "Create"),
  );
}

function editor(studio, name, fields) {
  const replace = (others) => store(studio, name, others, fields);
  const change = (some) => replace({ ...fields, ...some });
  const parts = [settings(studio, fields, change), rules(studio, fields, change), asJson(fields, replace)];
  return h("section.panel.placement", { "aria-label": "Settings" }, parts);
}

async function preview(studio, name, fields, signal) {
  const around = studio.all("around").slice(0, 1);
  const request = post("outfits/complete", { items: around, placement: name });
  let answer;
  try {
    answer = await ask(studio, request, signal);
  } catch (error) {
    // The controls must stay, as they are what can mend it.
    if (error.status !== 422) throw error;
    return failure(error, () => location.reload());
  }
  const [mark, { pin, exclude }] = [marking(studio, name, fields), marksOf(studio, fields)];
  const [given, pinned, banned] = await Promise.all([around, pin, exclude].map((ids) => lookUp(studio, ids, signal)));
  const inspect = (item) => openSheet(studio, item);
  const row = (items, note, remove) => items.map((item) => piece(item, { inspect, note, remove }));
  const unmark = (item) => mark(null, item);
  const shown = (item) => {
    const act = (label, list) =>
      button("quiet", label, () => mark(list, item), { "aria-label": `${label} ${fullNameOf(item)}` });
    const extra = h("div.marks", null, !pin.includes(item.item_id) && act("Pin", "pin"), act("Ban", "exclude"));
    return card(item, { verb: "Details of", choose: inspect, extra });
  };
  const pieces = [
    row(given, "Around", () => studio.go({ around: null })),
    row(pinned, "Pinned", unmark),
    row(banned, "Banned", unmark),
  ];
  const scope = around.length ? "For this item alone" : "For every item. Click one in the catalog to give it its own";
  return [
    h(
      "section",
      { "aria-label": "Pins and bans" },
      heading("Pins and bans", h("p.muted", null, scope)),
      h("ul.pieces", null, pieces),
    ),
    h(
      "section",
      { "aria-label": "Preview" },
      heading("What shoppers see", modelNote(answer)),
      answer.items.length
        ? h("ol.cards", null, answer.items.map(shown))
        : notice("Nothing qualifies", "Remove a rule."),
      curlLine(studio, request),
    ),
  ];
}
