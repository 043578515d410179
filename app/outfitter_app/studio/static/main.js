import { Api, get } from "./core/api.js";
import { button, fill, h } from "./core/dom.js";
import { counted } from "./core/format.js";
import { failure } from "./core/region.js";
import { addressOf, currentAddress, Studio } from "./core/studio.js";
import { keyForm } from "./parts/key.js";
import { themeSwitch } from "./parts/theme.js";
import approved from "./views/approved.js";
import compare from "./views/compare.js";
import outfits from "./views/outfits.js";
import placements from "./views/placements.js";
import report from "./views/report.js";
import shoppers from "./views/shoppers.js";
import versions from "./views/versions.js";

// A view is `{id, label, keeps, render(studio)}`. `keeps` names the parameters that it takes over from other views.
const VIEWS = [outfits, shoppers, compare, approved, placements, report, versions];

const [main, nav, tools, toasts] = ["main", "nav", ".tools", ".toasts"].map((name) => document.querySelector(name));
const api = new Api(() => askForKey({ refused: Boolean(api.key) }));
const theme = themeSwitch();
const kept = new Map();
let studio = null;

async function open() {
  try {
    studio = new Studio(api, ...(await Promise.all([api.send(get("catalog")), api.send(get("versions"))])));
  } catch (error) {
    if (error.status !== 401) close(h("div.page", null, h("h1", null, "The studio cannot open"), failure(error, open)));
    return;
  }
  const lock = api.key && button("quiet", "Lock", () => askForKey({ refused: false }));
  fill(tools, h("span.muted.wide-only", null, counted(studio.catalog.items, "item")), lock, theme);
  show();
}

function close(content) {
  studio?.leave();
  studio = null;
  kept.clear();
  fill(nav);
  fill(toasts);
  fill(tools, theme);
  fill(main, content);
}

function askForKey({ refused }) {
  // Requests that were under way without a key are refused too, and must not clear what is being typed.
  if (!api.key && main.querySelector(".key")) return;
  api.key = null;
  const submit = (key) => {
    api.key = key;
    open();
  };
  close(keyForm(submit, refused));
  main.querySelector("input").focus();
}

function show() {
  if (!studio) return;
  const { id, params } = currentAddress();
  const view = VIEWS.find((view) => view.id === id) ?? VIEWS[0];
  if (view === studio.view) return studio.follow(params);
  const isFirst = !studio.view;
  studio.enter(view, params);
  document.title = `${view.label} · Outfitter`;
  main.replaceChildren(view.render(studio));
  studio.watch(view.keeps, ({ moved }) => moved && showLinks());
  if (isFirst) return;
  scrollTo(0, 0);
  main.querySelector("h1").focus();
}

function showLinks() {
  for (const name of studio.view.keeps) kept.set(name, studio.all(name));
  const link = (view) => {
    const pairs = view.keeps.flatMap((name) => (kept.get(name) ?? []).map((value) => [name, value]));
    const href = addressOf(view.id, new URLSearchParams(pairs));
    return h("a", { href, "aria-current": view === studio.view && "page", "data-key": view.id }, view.label);
  };
  fill(nav, VIEWS.map(link));
}

addEventListener("hashchange", show);
open();
