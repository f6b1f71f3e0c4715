// Offers titles under a field while one is typed. Without this, the server takes the best match.
const listOf = (field) => document.getElementById(`${field.id}-options`);

function show(field, isOpen) {
  listOf(field).hidden = !isOpen;
  field.setAttribute("aria-expanded", isOpen);
  field.removeAttribute("aria-activedescendant");
}

function pick(field, option) {
  field.value = option.dataset.value;
  show(field, false);
}

async function suggest(field) {
  const typed = field.value;
  const response = await fetch(`${field.dataset.titles}?${new URLSearchParams({ q: typed })}`);
  const options = response.ok ? await response.text() : "";
  if (typed !== field.value || document.activeElement !== field) return;
  const list = listOf(field);
  list.innerHTML = options;
  [...list.children].forEach((option, at) => (option.id = `${list.id}-${at}`));
  show(field, list.children.length > 0);
}

function press(field, event) {
  if (listOf(field).hidden) return;
  const options = [...listOf(field).children];
  const at = options.findIndex((option) => option.id === field.getAttribute("aria-activedescendant"));
  const moves = { ArrowDown: (at + 1) % options.length, ArrowUp: Math.max(at, 0) - 1 };
  if (event.key in moves) {
    const next = options.at(moves[event.key]);
    options.forEach((option) => option.setAttribute("aria-selected", option === next));
    field.setAttribute("aria-activedescendant", next.id);
  } else if (event.key === "Enter" && at >= 0) pick(field, options[at]);
  else if (event.key === "Escape") show(field, false);
  else return;
  event.preventDefault();
}

htmx.onLoad((root) => {
  for (const field of root.querySelectorAll("[data-titles]")) {
    let pause;
    field.role = "combobox";
    field.setAttribute("aria-autocomplete", "list");
    field.setAttribute("aria-controls", listOf(field).id);
    show(field, false);
    field.addEventListener("input", () => {
      clearTimeout(pause);
      pause = setTimeout(suggest, 120, field);
    });
    field.addEventListener("keydown", (event) => press(field, event));
    field.addEventListener("blur", () => show(field, false));
    // Before the field loses focus, which would close the list under the pointer.
    listOf(field).addEventListener("mousedown", (event) => {
      event.preventDefault();
      const option = event.target.closest("[role=option]");
      if (option) pick(field, option);
    });
  }
});
