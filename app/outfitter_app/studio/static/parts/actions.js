// The studio's writes. Each says what it did and offers to undo it.

import { button, fill, h } from "../core/dom.js";
import { advice } from "../core/region.js";
import { fullNameOf } from "../core/shop.js";

export function say(text, undo) {
  const toasts = document.querySelector(".toasts");
  const dismiss = () => fill(toasts);
  const undoing = () => {
    dismiss();
    undo();
  };
  const close = button("quiet", "×", dismiss, { "aria-label": "Dismiss" });
  fill(toasts, h("div.toast", null, h("span", null, text), undo && button("quiet", "Undo", undoing), close));
}

export async function write(studio, request, done, undo) {
  try {
    await studio.write(request);
    say(done, undo);
  } catch (error) {
    // With no answer, the write may still have arrived.
    const outcome = error.status ? "Not saved" : "It may not be saved";
    if (error.status !== 401) say(`${outcome}. ${error.message}. ${advice(error)}`);
  }
}

export function setStock(studio, item, inStock) {
  const request = { method: "PATCH", path: "items", body: [{ item_id: item.item_id, in_stock: inStock }] };
  const done = `${fullNameOf(item)} is ${inStock ? "back in stock" : "sold out, and no longer recommended"}.`;
  return write(studio, request, done, () => setStock(studio, item, !inStock));
}

export function setApproved(studio, ids, approved) {
  const request = { method: approved ? "POST" : "DELETE", path: "outfits", body: [{ items: ids }] };
  const done = approved ? "Look approved. It now comes first for each of its pieces." : "Approval withdrawn.";
  return write(studio, request, done, () => setApproved(studio, ids, !approved));
}

export const approveButton = (studio, ids, approved) =>
  button(
    approved ? "button" : "button.primary",
    approved ? "Withdraw" : "Approve",
    () => setApproved(studio, ids, !approved),
    { "data-key": `approve ${ids.toSorted()}` },
  );
