// Safari ends a composition before it sends the Enter that confirmed it, and marks that key only by code 229.
const isComposing = (event) => event.isComposing || event.keyCode === 229;

// Caught on the way down, so that no other handler mistakes a key of the IME for a command.
document.addEventListener(
  "keydown",
  (event) => {
    if (isComposing(event)) {
      event.stopImmediatePropagation();
      if (event.key === "Enter" && !event.isComposing) event.preventDefault();
    } else if (event.key === "Enter" && !event.shiftKey && event.target.matches("[data-enter-sends]")) {
      event.preventDefault();
      event.target.form.requestSubmit();
    }
  },
  true,
);

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.verb !== "get") document.getElementById("request-failed").hidden = detail.successful;
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  await navigator.clipboard.writeText(field.value);
  button.textContent = button.dataset.copied;
});
