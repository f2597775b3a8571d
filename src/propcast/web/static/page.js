// Conveniences only: every page also works without scripts. Users' text is never parsed as HTML.
"use strict";

const each = (selector, action) => document.querySelectorAll(selector).forEach(action);

// Suggest names as the user types.
each("input[list]", (input) =>
  input.addEventListener("input", async () => {
    const prefix = input.value;
    const names = await (await fetch(`${input.list.dataset.source}?${new URLSearchParams({ prefix })}`)).json();
    if (input.value === prefix) input.list.replaceChildren(...names.map((name) => new Option("", name)));
  }),
);

// Refuse a file that is too large before it is sent.
each("input[data-megabytes]", (input) =>
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > input.dataset.megabytes * 1e6;
    input.setCustomValidity(tooLarge ? `The page takes files of up to ${input.dataset.megabytes} MB.` : "");
    input.reportValidity();
  }),
);

// Sort a table by the column whose heading is pressed.
each("table.sortable th button", (button) =>
  button.addEventListener("click", () => {
    const heading = button.closest("th");
    const body = heading.closest("table").tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const key = (row) => row.cells[heading.cellIndex];
    const order = (a, b) =>
      "value" in a.dataset ? (+a.dataset.value || 0) - (+b.dataset.value || 0) : a.textContent.localeCompare(b.textContent);
    each("th[aria-sort]", (other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort((a, b) => sign * order(key(a), key(b))));
  }),
);

// Follow a training until it ends.
each("progress[data-source]", async (bar) => {
  const stage = document.getElementById("stage");
  for (;;) {
    const job = await fetch(bar.dataset.source).then((answer) => answer.json()).catch(() => ({}));
    if (job.state !== "running") return location.reload();
    stage.textContent = job.total ? `${job.stage}: ${job.done} of ${job.total}` : job.stage;
    if (job.total) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    await new Promise((resume) => setTimeout(resume, 400));
  }
});

document.querySelector("[aria-invalid]")?.focus();
