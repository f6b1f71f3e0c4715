let isLeaving = false;
addEventListener("pageshow", () => (isLeaving = false));

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input")) {
    // Safari sends the Enter that ends a conversion after the conversion, marked only by code 229.
    if (event.key === "Enter" && !event.isComposing && event.keyCode === 229) event.preventDefault();
    return;
  }
  if (isLeaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // By position, so that the keys work while the keyboard types kana.
  const key = event.code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase();
  const control = key && document.querySelector(`[aria-keyshortcuts="${key}"]`);
  if (!control) return;
  event.preventDefault();
  isLeaving = true;
  control.click();
});
