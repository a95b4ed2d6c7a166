// The menu of categories. Up to ten have a digit each. More are grouped by what stands before a "/", and have two.

import { keyCap, make } from "../../elements.js";
import { _, translated } from "../../language.js";
import { categoryInWords } from "./marks.js";

const DIGITS = "1234567890";

function grouped(categories) {
  const groups = [];
  const titleOf = (name) => (name.includes("/") ? name.split("/")[0] : "");
  for (const title of new Set(categories.map(titleOf))) {
    const names = categories.filter((name) => titleOf(name) === title);
    while (names.length) groups.push({ title, names: names.splice(0, DIGITS.length) });
  }
  return groups;
}

function codeOf(categories, name, group, place) {
  if (categories.length <= DIGITS.length) return DIGITS[categories.indexOf(name)];
  return group < DIGITS.length ? DIGITS[group] + DIGITS[place] : "";
}

/** `choose(name)` gets the choice. */
export function categoryMenu(categories, choose) {
  const entries = [];
  let typed = "";
  const columns = grouped(categories).map(({ title, names }, group) => {
    const buttons = names.map((name, place) => {
      const code = codeOf(categories, name, group, place);
      const text = make("bdi", {}, (title ? name.slice(title.length + 1) : name).split("/").map(translated).join("/"));
      const button = make("button", { type: "button", ariaLabel: categoryInWords(name), onclick: () => choose(name) }, keyCap(code), text);
      entries.push({ name, code, button });
      return button;
    });
    return make("div", {}, make("bdi", { className: "eyebrow" }, translated(title) || _("General")), ...buttons);
  });
  const node = make("div", { className: "categories card", role: "group", ariaLabel: _("Category"), hidden: true }, ...columns);

  function narrow(digits) {
    typed = digits;
    for (const { code, button } of entries) button.classList.toggle("passed", !code.startsWith(typed));
  }

  return {
    node,
    /** Open it for a mark, or close it with null. */
    show(mark) {
      node.hidden = !mark;
      narrow("");
      for (const { name, button } of entries) button.ariaPressed = String(name === mark?.category);
    },
    /** Returns whether the key was its own. */
    press(key) {
      if (node.hidden) return false;
      if (typed && (key === "Backspace" || key === "Escape")) narrow("");
      else if (!/^\d$/.test(key)) return false;
      else {
        const fitting = entries.filter(({ code }) => code.startsWith(typed + key));
        if (fitting[0]?.code === typed + key) choose(fitting[0].name);
        else if (fitting.length) narrow(typed + key);
      }
      return true;
    },
  };
}
