import { h } from "../core/dom.js";

const PAUSE_MS = 180;

/** A box whose text is the parameter `name`. Typing also clears the parameters in `resets`. */
export function searchBox(studio, name, label, resets = {}) {
  const { signal } = studio;
  let timer;
  const oninput = () => {
    clearTimeout(timer);
    const search = () => signal.aborted || studio.go({ [name]: input.value, ...resets }, { replace: true });
    timer = setTimeout(search, PAUSE_MS);
  };
  const input = h("input", { type: "search", maxlength: 256, "aria-label": label, placeholder: label, oninput });
  studio.watch([name], ({ moved }) => moved && (input.value = studio.one(name) ?? ""));
  return input;
}
