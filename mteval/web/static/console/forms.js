// Asking before a change, and uploads that keep their chosen files when they are refused.

import { parse } from "./live.js";

const gathered = new WeakMap();

function ask(form, button) {
  const dialog = document.getElementById("confirm");
  document.getElementById("confirm-question").textContent = form.dataset.ask;
  document.getElementById("confirm-effect").textContent = form.dataset.effect;
  document.getElementById("confirm-yes").textContent = button.textContent;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue === "yes" && form.submit();
  dialog.showModal();
}

function showNotices(notices) {
  const place = document.getElementById("notices");
  place.replaceChildren(...notices);
  place.focus();
  scrollTo(0, 0);
}

function errorNote(textContent) {
  return Object.assign(document.createElement("p"), { className: "note error", role: "alert", textContent });
}

async function upload(form, button, arrive) {
  const body = new FormData(form);
  const files = [...body.values()].filter((value) => value.name);
  const { uploadMib, uploadFiles } = document.getElementById("page").dataset;
  if (files.reduce((sum, file) => sum + file.size, 0) > uploadMib * 2 ** 20 || files.length > Number(uploadFiles)) {
    showNotices([errorNote(`An upload can hold ${uploadMib} MiB and ${uploadFiles} files. Choose fewer.`)]);
    return;
  }
  const label = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Checking…" });
  form.ariaBusy = "true";
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/html" } });
    const answer = parse(await response.text());
    if (response.ok && answer.getElementById("page")) {
      document.title = answer.title;
      document.body.replaceWith(answer.body);
      arrive();
      showNotices([...document.getElementById("notices").children]);
    } else {
      const message = answer.querySelector(".message > :last-child")?.textContent;
      showNotices(answer.getElementById("notices")?.children ?? [errorNote(message ?? `Error ${response.status}.`)]);
    }
  } catch {
    // A browser refuses to send a file that changed after it was chosen.
    form.querySelectorAll("[type=file]").forEach((input) => forget(input));
    showNotices([errorNote("The upload did not arrive: a file has changed, or the connection broke. Choose the files again.")]);
  } finally {
    Object.assign(button, { disabled: false, textContent: label });
    form.ariaBusy = "false";
  }
}

function forget(input) {
  input.value = "";
  if (gathered.delete(input)) input.nextElementSibling.textContent = "";
}

/** A browser's picker takes files from one folder at a time, so each choice adds to the last. */
function gather(input) {
  const files = gathered.get(input) ?? new Map();
  for (const file of input.files) files.set(file.name, file);
  const all = new DataTransfer();
  files.forEach((file) => all.items.add(file));
  input.files = all.files;
  gathered.set(input, files);
  const clear = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Clear" });
  clear.addEventListener("click", (event) => {
    event.preventDefault();
    forget(input);
  });
  input.nextElementSibling.replaceChildren(`${[...files.keys()].join(", ")} `, clear);
}

/** `arrive()` is called when an upload's answer has taken the page's place. */
export function listenToForms(arrive) {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.dataset.ask) ask(form, event.submitter);
    else if (form.enctype === "multipart/form-data") upload(form, event.submitter, arrive);
    else return;
    event.preventDefault();
  });
  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-gather]")) gather(target);
    else if (target.matches(".filters select")) target.form.requestSubmit();
  });
}
