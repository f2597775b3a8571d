// Keep "What will be done" in step with the choices. Without scripts, its button does the same.
"use strict";

const choices = document.getElementById("choices");
let latest = 0;
choices.addEventListener("change", async (event) => {
  if (["method", "paper"].includes(event.target.name)) return;
  const asked = ++latest;
  const answer = await fetch(`${choices.getAttribute("action")}?${new URLSearchParams(new FormData(choices))}`);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (asked !== latest || !fresh.getElementById("found")) return;
  choices.querySelectorAll(".error").forEach((message) => message.remove());
  choices.querySelectorAll("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
  for (const field of fresh.querySelectorAll("#choices [aria-invalid]")) {
    const own = document.getElementById(field.id);
    own.setAttribute("aria-invalid", "true");
    own.parentElement.append(fresh.getElementById(`${field.id}-error`));
  }
  document.getElementById("found").replaceWith(fresh.getElementById("found"));
  // Boxes may have been ticked meanwhile, so they are only added or removed: the target's, and propcast's own kind.
  for (const name of ["input", "method"]) {
    const [shown, offered] = [document, fresh].map((page) => [...page.querySelectorAll(`#choices [name=${name}]`)]);
    const lacks = (boxes) => (box) => !boxes.some((other) => other.value === box.value);
    shown.at(-1)?.parentElement.after(...offered.filter(lacks(shown)).map((box) => box.parentElement));
    shown.filter(lacks(offered)).forEach((box) => box.parentElement.remove());
  }
});
document.getElementById("check").hidden = true;
