// The one way that elements are made. Strings become text nodes, so a shop's words are never read as markup.

const SVG_TAGS = new Set(["svg", "path", "polyline"]);

/** `h("a.card.small", {href, onclick}, ...children)`. Children that are null, undefined or false are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (!isShown(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

const isShown = (value) => value !== null && value !== undefined && value !== false;
const nodes = (children) => children.flat(Infinity).filter(isShown);

/** Replaces the content. The focus moves to the new element with the same `data-key`, or else to `element`. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...nodes(children));
  if (!focused) return;
  const same = [...element.querySelectorAll("[data-key]")].find((other) => other.dataset.key === focused.dataset.key);
  if (!same) element.tabIndex = -1;
  (same ?? element).focus({ preventScroll: true });
}

export const button = (kind, label, onclick, attributes) =>
  h(`button.${kind}`, { type: "button", onclick, ...attributes }, label);

export const field = (label, control) => h("label.field", null, h("span", null, label), control);

/** `choices` are [value, label] pairs. */
export const options = (choices, chosen) =>
  choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));

export const heading = (title, ...aside) => h("div.heading", null, h("h2", null, title), ...aside);

export const notice = (title, advice, ...actions) =>
  h("div.notice", null, h("strong", null, title), h("p", null, advice), ...actions);
