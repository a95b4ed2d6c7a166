// What the page shows: one screen at a time, the progress, and passing remarks.

import * as stopwatch from "./stopwatch.js";

const element = (id) => document.getElementById(id);
const REMARK_SECONDS = 8;
let remarkTimer;

export const currentScreen = () => document.querySelector(".screen:not([hidden])")?.id;
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Focus leaves the button that was clicked, so that Enter next means the screen's own action. */
export function showScreen(id) {
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== id;
  stopwatch.run(id === "item");
  element(id).focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function remark(text) {
  element("remark").textContent = text;
  clearTimeout(remarkTimer);
  if (text) remarkTimer = setTimeout(remark, REMARK_SECONDS * 1000, "");
}

/** `position` is the item on screen, from 1. */
export function showProgress({ done, size, judged }, position = null) {
  element("progress").hidden = !size;
  Object.assign(element("progress-bar"), { max: size || 1, value: done });
  const total = Object.assign(document.createElement("span"), { className: "total muted" });
  if (judged) total.textContent = ` · ${judged} judged in all`;
  element("progress-text").replaceChildren(position ? `Item ${position} of ${size}` : `${done} of ${size} done`, total);
}

/** A screen without an item. `proceed` is the text of its main button, if it has one. */
export function showRest({ title, text, proceed = "", back = false }) {
  element("rest-title").textContent = title;
  element("rest-text").textContent = text;
  element("rest-continue").hidden = !proceed;
  element("rest-continue").firstElementChild.textContent = proceed;
  element("rest-back").hidden = !back;
  showScreen("rest");
}

/** The words for a reply that holds no item. */
export function describe({ status, paused, progress }) {
  if (status === "batch_done") {
    const text = "All your answers are saved. This is a good place for a break: your link brings you back.";
    return { title: "Batch finished", text, proceed: "Continue" };
  }
  if (status === "done") {
    const thanks = `You have judged ${count(progress.judged, "item")}, and all your answers are saved. Thank you. `;
    const text = "Nothing is left for you to judge, so you can close this page.";
    return { title: "All done", text: progress.judged ? thanks + text : text };
  }
  const cause = paused
    ? "The researcher has paused this campaign."
    : "The remaining items are with other people, and come to you if they leave them.";
  return { title: "Nothing to judge just now", text: `${cause} This page checks by itself.`, proceed: "Check now" };
}
