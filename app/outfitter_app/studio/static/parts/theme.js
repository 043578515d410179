import { button, h } from "../core/dom.js";

const CHOICE = "outfitter-theme";

/** The system's scheme holds until the button picks the other one. */
export function themeSwitch() {
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const apply = () => (document.documentElement.style.colorScheme = localStorage.getItem(CHOICE) ?? "");
  const flip = () => {
    const wanted = (localStorage.getItem(CHOICE) ?? system()) === "dark" ? "light" : "dark";
    if (wanted === system()) localStorage.removeItem(CHOICE);
    else localStorage.setItem(CHOICE, wanted);
    apply();
  };
  apply();
  return button("theme", h("span"), flip, { "aria-label": "Switch between light and dark" });
}
