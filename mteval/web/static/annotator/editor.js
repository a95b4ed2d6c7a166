// One item and what the person has entered for it. Every change is kept as a draft.

import { renderControls } from "../question_types/index.js";
import { rowOf, Turns } from "../turns.js";
import * as stopwatch from "./stopwatch.js";
import { forget, keep, recall } from "./storage.js";
import { fitTexts, showTexts } from "./texts.js";

export class Editor {
  item = null;
  unclear = false;
  /** A draft that was begun before the stored answer was given. It is offered, and never shown in that one's place. */
  olderDraft = null;
  #untouched = "";
  /** By control, the model's answer that it opened with. */
  #suggested = new Map();
  /** Every question's control. `controls` has those that the item is asked. */
  #all;
  /** The stored revision that the person's answers started from, 0 for none. A row that is ordered has one for each pair. */
  #replaces = 0;
  /** Whether they started from a model's answers. The model's may have come or gone since. */
  #prefilled = false;

  /** Fill `root` from the template. An editor touches nothing outside its root, so a screen can hold several. */
  constructor(root, template) {
    root.append(template.content.cloneNode(true));
    this.root = root;
    this.comment = root.querySelector("textarea");
    this.#all = renderControls(root);
    this.turns = new Turns(this.#all.filter(rowOf));
    this.#ask(this.#all);
    root.addEventListener("submit", (event) => event.preventDefault());
    root.addEventListener("input", () => this.keepDraft());
    root.addEventListener("input", () => this.#markSuggested());
    this.comment.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.isComposing) root.closest(".screen").focus({ preventScroll: true });
    });
  }

  /** Whether the item compares translations, as a pair or as a row to put in order. */
  get isPair() {
    return Boolean(this.item.pairs) || typeof this.item.other === "string";
  }

  /** The control that marks errors in the texts, if the item has one. */
  get marker() {
    return this.controls.find(({ marksText }) => marksText);
  }

  #ask(controls) {
    this.controls = controls;
    this.toggles = controls.filter((control) => !rowOf(control));
    this.turns.controls = controls.filter(rowOf);
    for (const control of this.#all) control.root.closest("fieldset").hidden = !controls.includes(control);
  }

  /** `saved` is what the server holds for an item that they have dealt with before. */
  edit(item, saved) {
    this.item = item;
    this.#ask(this.#all.filter(({ question }) => question.translations === (this.isPair ? 2 : 1)));
    this.root.closest(".screen").classList.toggle("comparing", this.isPair);
    showTexts(this.root, item, item.suite);
    for (const control of this.controls) control.show?.(item);
    const kept = recall(`draft:${item.id}`);
    const isOlder = saved && JSON.stringify(kept?.replaces) !== JSON.stringify(saved.revision);
    const draft = isOlder ? null : kept;
    this.olderDraft = isOlder ? kept : null;
    // The `comment` of a skipped item is the reason for the skip, and no part of a judgment.
    const suggested = saved?.state === "judged" || draft?.prefilled === false ? null : item.prefill;
    this.#fill(saved?.state === "judged" ? saved : { answers: suggested });
    this.#untouched = JSON.stringify(this.#entered());
    const offered = this.controls.filter(({ question }) => suggested && question.id in suggested);
    this.#suggested = new Map(offered.map((control) => [control, JSON.stringify(control.read())]));
    this.root.querySelector(".prefilled").hidden = !offered.length;
    this.#prefilled = draft?.prefilled ?? offered.length > 0;
    if (draft) this.#fill(draft);
    this.#markSuggested();
    this.#replaces = draft?.replaces ?? saved?.revision ?? item.revision ?? 0;
    stopwatch.restart(draft?.seconds ?? 0);
  }

  #fill({ answers, comment, unclear }) {
    const given = new Map(Object.entries(answers ?? {}));
    for (const control of this.controls) control.set(given.get(control.question.id));
    this.turns.start();
    this.comment.value = comment ?? "";
    this.comment.parentElement.hidden = !comment;
    this.unclear = Boolean(unclear);
  }

  /** An answer is a suggestion until it is changed. Of the categories, only one that is marked stands out. */
  #markSuggested() {
    for (const control of this.#all) {
      const stands = this.#suggested.has(control) && this.#suggested.get(control) === JSON.stringify(control.read());
      (rowOf(control) ?? control.root).classList.toggle("suggested", stands && Boolean(rowOf(control) || control.read() === 0));
    }
  }

  #entered() {
    const answers = Object.fromEntries(this.controls.map((control) => [control.question.id, control.read()]));
    return { answers, comment: this.comment.value.trim(), unclear: this.unclear };
  }

  isChanged() {
    return JSON.stringify(this.#entered()) !== this.#untouched;
  }

  judgment() {
    const { comment, ...rest } = this.#entered();
    const seconds = Number(stopwatch.elapsed().toFixed(2));
    return { item: this.item.id, ...rest, ...(comment && { comment }), seconds, prefilled: this.#prefilled, replaces: this.#replaces };
  }

  keepDraft() {
    if (this.isChanged()) keep(`draft:${this.item.id}`, this.judgment());
    else this.discardDraft();
  }

  discardDraft() {
    forget(`draft:${this.item.id}`);
  }

  openComment() {
    this.comment.parentElement.hidden = false;
    fitTexts();
    this.comment.focus();
  }

  /** Returns whether the key was one of a question's. */
  press(key, event) {
    return this.turns.press(key, event) || this.toggles.some((control) => control.press(key));
  }
}
