const field = document.getElementById("text");

// A message that failed stays in the field, and so does whatever was typed while it was on its way.
field.form.addEventListener("htmx:afterRequest", ({ detail }) => {
  const sent = detail.requestConfig.parameters.text;
  if (detail.successful && field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
});

document.getElementById("rounds").addEventListener("htmx:afterSettle", ({ currentTarget, target }) => {
  if (target === currentTarget) currentTarget.lastElementChild?.scrollIntoView({ block: "start" });
});
