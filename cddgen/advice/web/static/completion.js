// Makes a text box offer names as one types, by the ARIA pattern of a combobox.

import { ask, element, fill, withAttributes } from "./dom.js";

export function offerCompletions(input, kind, choose) {
  const list = withAttributes(element("ul.options"), { role: "listbox", id: `${kind}-options`, "aria-label": "Suggestions" });
  withAttributes(input, {
    role: "combobox",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
  });
  input.after(list);
  let names = [];
  let active = -1;

  function show(offered, place = -1) {
    [names, active] = [offered, place];
    const options = names.map((name, n) => {
      const option = element("li", name);
      // A click would come after the box has lost the focus and closed the list.
      option.addEventListener("mousedown", (event) => {
        event.preventDefault();
        take(name);
      });
      return withAttributes(option, { role: "option", id: `${list.id}-${n}`, "aria-selected": n === active });
    });
    fill(list, options);
    list.hidden = !names.length;
    withAttributes(input, { "aria-expanded": !list.hidden, "aria-activedescendant": options[active]?.id ?? "" });
  }

  function take(name) {
    input.value = "";
    show([]);
    if (name) choose(name);
  }

  input.addEventListener("input", async () => {
    const text = input.value.trim();
    // What is typed can be taken without completions, and that reports any failure.
    const answer = text ? await ask("complete", { kind, text }).catch(() => null) : null;
    if (input.value.trim() === text && document.activeElement === input) show(answer?.names ?? []);
  });
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") show(names, (active + 1) % (names.length || 1));
    else if (event.key === "ArrowUp") show(names, (active < 1 ? names.length : active) - 1);
    else if (event.key === "Enter") take(names[active] ?? input.value.trim());
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  show([]);
}
