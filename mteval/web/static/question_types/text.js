// Words that are typed: a free answer, or the translation to correct, with the changes shown below it.

import { MOST_WORDS, unmatched, wordsOf } from "../annotator/board/differences.js";
import { keyCap, make } from "../elements.js";
import { _, _nodes, ngettext } from "../language.js";

const byTouch = () => matchMedia("(pointer: coarse)").matches;
const tidy = (text) => text.replaceAll("\r\n", "\n").trim();

/** The edit's text, with the words that it removed from `original` struck out and those that it added marked. */
function changes(original, edit, language) {
  const [old, now] = [original, edit].map((text) => wordsOf(text.normalize(), language));
  if (Math.max(old.length, now.length) > MOST_WORDS) return [edit];
  const odd = new Set(unmatched(old, now));
  const stretch = (words, from, to) => (from < to ? words[from].input.slice(words[from].index, end(words[to - 1])) : "");
  const end = (word) => word.index + word.segment.length;
  const gap = (words, at) => (at > 0 ? words[at].input.slice(end(words[at - 1]), words[at].index) : "");
  const nodes = [];
  for (let a = 0, b = 0; a < old.length || b < now.length; a++, b++) {
    const [firstOld, firstNew] = [a, b];
    while (odd.has(old[a])) a++;
    while (odd.has(now[b])) b++;
    if (firstOld < a) nodes.push(gap(old, firstOld), make("del", {}, stretch(old, firstOld, a)));
    if (firstNew < b) nodes.push(gap(now, firstNew), make("ins", {}, stretch(now, firstNew, b)));
    if (b < now.length) nodes.push(gap(now, b), now[b].segment);
  }
  return nodes;
}

export function text(root, question) {
  const postEdit = question.start === "translation";
  const field = make("textarea", { className: "written", rows: 2, ariaLabel: question.text, enterKeyHint: "done" });
  const changed = make("p", { className: "changes", translate: false });
  const choices = make("div", { className: "edits" });
  const keys = { enter: make("kbd", {}, "Enter"), shift: make("kbd", {}, "Shift"), escape: make("kbd", {}, "Esc") };
  const hint = _nodes("{enter} submits, with {shift} it breaks the line, and {escape} leaves the field.", keys);
  const help = make("p", { className: "muted keys" }, ...hint);
  root.append(choices, field, ...(postEdit ? [changed] : []), help);
  let original = "";
  /** An adjudicator's choices. Their field opens empty, since the translation would take a side. */
  let votes = null;

  function findOriginal() {
    const shown = (root.closest(".editor") ?? root.closest(".screen")).querySelector(".translation.text");
    original = postEdit ? tidy(shown.textContent) : "";
    for (const each of [field, changed, choices]) Object.assign(each, postEdit ? { lang: shown.lang, dir: shown.dir } : { dir: "auto" });
  }

  const read = () => tidy(field.value) || (postEdit ? undefined : "");
  const drawn = (edit) => changes(original, edit, field.lang || []);

  function draw() {
    const same = read() === undefined || read() === original;
    changed.replaceChildren(...(same ? [] : drawn(read())));
    changed.dataset.empty = read() === original ? _("No changes") : "";
  }

  function choose(answer) {
    field.value = answer;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  field.addEventListener("input", draw);
  field.addEventListener("keydown", (event) => {
    // Safari ends a composition before the key that ends it, which then has only this code.
    if (event.isComposing || event.keyCode === 229) return;
    const ends = event.key === "Enter" && !event.shiftKey;
    if (!ends && event.key !== "Escape") return;
    event.preventDefault();
    if (event.repeat) return;
    if (ends && !votes && !byTouch()) root.dispatchEvent(new Event("decided", { bubbles: true }));
    else root.closest(".screen").focus({ preventScroll: true });
  });

  return {
    // A phone's keyboard would cover the texts before they are read, and an adjudicator's digits choose a vote.
    field: { focus: (options) => (votes || byTouch() ? root.closest(".screen") : field).focus(options) },
    keepsTurn: true,
    read,
    isComplete: () => read() !== undefined,
    set(answer) {
      findOriginal();
      field.value = answer ?? (votes ? "" : original);
      draw();
    },
    press(key) {
      const vote = votes?.[Number(key) - 1];
      if (vote) choose(vote.answer);
      else if (key === "E") field.focus();
      return Boolean(vote) || key === "E";
    },
    word: (answer) => answer,
    askForMissing: () => (votes ? _("Choose an edit, or write your own.") : _("Write the translation as it should be.")),
    expected: (answer) => (postEdit ? `${question.text}: ${answer.replace(/\.$/, "")}` : null),
    showVotes(given) {
      votes = given;
      findOriginal();
      help.replaceChildren(..._nodes("{edit} edits the text, and {escape} leaves the field.", { edit: keyCap("E"), escape: keys.escape }));
      const button = ({ answer, count }, at) => {
        const tally = make("small", { className: "muted" }, ngettext("{n} vote", "{n} votes", count));
        const words = make("span", { className: "changes" }, ...drawn(answer));
        return make("button", { type: "button", onclick: () => choose(answer) }, at < 9 && keyCap(String(at + 1)), words, tally);
      };
      choices.replaceChildren(...votes.map(button));
    },
  };
}
