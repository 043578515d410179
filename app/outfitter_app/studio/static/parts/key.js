import { field, h } from "../core/dom.js";

export function keyForm(submit, refused) {
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    pattern: "\\s*[!-~]+\\s*",
    title: "Letters, digits and punctuation, with no spaces",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value.trim());
  };
  return h(
    "form.page.key",
    { onsubmit },
    h("h1", null, "This studio is locked"),
    h("p.muted", null, "Enter the service's OUTFITTER_API_KEY. It is kept in this tab until you close or lock it."),
    field("API key", input),
    refused &&
      h("p.warning", { role: "alert" }, "That key was refused. Check it: the read key does not open the studio."),
    h("button.button.primary", null, "Open the studio"),
  );
}
