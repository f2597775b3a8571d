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

// The same for a text that would make the address too long.
each("textarea[data-characters]", (area) =>
  area.addEventListener("input", () => {
    const most = +area.dataset.characters;
    area.setCustomValidity(area.value.length > most ? `This takes up to ${most.toLocaleString("en")} characters.` : "");
  }),
);

// A result, with its links and downloads, belongs to the form as it was sent. Say so while the two differ.
each("form[data-changed]", (form) => {
  const result = document.querySelector(".result");
  if (!result) return;
  const state = () => new URLSearchParams(new FormData(form)).toString();
  const notice = Object.assign(document.createElement("p"), { className: "caution", role: "status", hidden: true });
  notice.textContent = `You have changed the form. Press ${form.dataset.changed} to update the results and downloads below.`;
  form.append(notice);
  const sent = state();
  const compare = () => result.classList.toggle("stale", !(notice.hidden = state() === sent));
  addEventListener("input", compare); // some of its fields stand outside it
  // The Back button may bring the page back with later edits in it.
  addEventListener("pageshow", (event) => event.persisted && (form.reset(), compare()));
});

// Follow a training until it ends.
each("progress[data-source]", async (bar) => {
  const stage = document.getElementById("stage");
  let isLeaving = false; // a reload would cut off a Cancel that is on its way
  addEventListener("submit", () => (isLeaving = true));
  for (;;) {
    const job = await fetch(bar.dataset.source).then((answer) => answer.json()).catch(() => ({}));
    if (isLeaving) return;
    if (job.state !== "running") return location.reload();
    stage.textContent = job.total ? `${job.stage}: ${job.done} of ${job.total}` : job.stage;
    if (job.total) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    await new Promise((resume) => setTimeout(resume, 400));
  }
});

document.querySelector("[aria-invalid]")?.focus();
