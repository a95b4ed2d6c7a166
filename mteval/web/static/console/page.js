// The console works without scripts. These add keys, copying, questions before a change, and live figures.

import { listenForKeys } from "../keys.js";
import { listenToForms } from "./forms.js";
import { keepLive, showLocalTimes } from "./live.js";

function arrive() {
  const { address, answersForm } = document.getElementById("page").dataset;
  // Reloading must show the page again, not send its form again.
  if (answersForm !== undefined) history.replaceState(null, "", address);
  showLocalTimes(document);
}

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    // Browsers keep the clipboard's API from pages that are served over plain HTTP.
    const field = Object.assign(document.createElement("textarea"), { value: button.dataset.copy });
    button.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    button.focus();
    if (!copied) return;
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  else if (target.matches("input[readonly], input[data-key]:not(:focus)")) {
    target.focus();
    target.select();
  }
});

arrive();
listenForKeys();
listenToForms(arrive);
keepLive();
