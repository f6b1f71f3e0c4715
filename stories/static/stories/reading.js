// The two reactions that only the browser knows of: that a list was seen, and how long a page was read.
const LONGEST_READ = 3600;

function react(reaction) {
  const address = document.querySelector("[data-reactions]").dataset.reactions;
  navigator.sendBeacon(address, new Blob([JSON.stringify(reaction)], { type: "application/json" }));
}

const lists = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    lists.unobserve(target);
    react({ impression: target.dataset.impression, kind: "seen" });
  }
});

htmx.onLoad((root) => {
  root.querySelectorAll("[data-impression]:not([data-impression=''])").forEach((list) => lists.observe(list));
});

// Only time in view counts. The server keeps the longest total that it is sent.
const article = document.querySelector("[data-arrival]");
let seconds = 0;
let since = document.hidden ? null : performance.now();

function pauseReading() {
  if (!article || since === null) return;
  seconds = Math.min(seconds + (performance.now() - since) / 1000, LONGEST_READ);
  since = null;
  react({ impression: article.dataset.arrival, item: article.dataset.item, kind: "read", value: seconds });
}

addEventListener("pagehide", pauseReading);
document.addEventListener("visibilitychange", () => (document.hidden ? pauseReading() : (since = performance.now())));

// A button that its own answer replaces says where the keyboard goes on from.
let thenFocus;
document.addEventListener("submit", ({ submitter }) => (thenFocus = submitter?.dataset.thenFocus), true);
document.addEventListener("htmx:afterSettle", () => {
  document.getElementById(thenFocus)?.focus({ preventScroll: true });
  thenFocus = undefined;
});
