// A row whose items are pairs is one entry of the board. One order of its translations answers them all.

import { element } from "../../elements.js";

/** The ids of the protocol's questions about pairs. */
const compared = element("item").dataset.compares?.split(" ");
const forEachQuestion = (answer) => Object.fromEntries(compared.map((question) => [question, answer(question)]));

/** The best ranks, by key, that the stored choices allow. A translation that is in none of them gets no rank. */
function storedRanks(cells, pairs, question) {
  const choices = pairs.filter(({ answers }) => answers).map(({ first, second, answers }) => [cells[first].key, cells[second].key, answers[question]]);
  const ranks = Object.fromEntries(choices.flatMap(([first, second]) => [[first, 1], [second, 1]]));
  for (const _ of cells) {
    for (const [first, second, answer] of choices) {
      if (answer !== "first") ranks[first] = Math.max(ranks[first], ranks[second] + (answer === "second"));
      if (answer !== "second") ranks[second] = Math.max(ranks[second], ranks[first] + (answer === "first"));
    }
  }
  return ranks;
}

export function entryOfRow({ cells, pairs, ...texts }, row) {
  const state = ["open", "judged", "skipped"].find((wanted) => pairs.some((pair) => pair.state === wanted));
  const { comment } = pairs.find((pair) => pair.state === state);
  const revision = Object.fromEntries(pairs.map((pair) => [pair.id, pair.revision]));
  const suggested = pairs.filter(({ prefill }) => prefill).map((pair) => ({ ...pair, answers: pair.prefill }));
  const prefill = suggested.length ? forEachQuestion((question) => storedRanks(cells, suggested, question)) : null;
  const item = { ...texts, prefill, id: pairs[0].id, translation: cells[0].translation, cells, pairs, revision };
  return { item, state, answers: forEachQuestion((question) => storedRanks(cells, pairs, question)), comment, revision, row, column: 0 };
}

/** The editor's judgment of a row, as one for each of its pairs. They share its time. */
export function judgmentsOfRow({ cells, pairs }, { answers, comment, seconds, prefilled, replaces }) {
  const gap = (ranks, first, second) => ranks[cells[first].key] - ranks[cells[second].key];
  return pairs.map(({ id, first, second, revision }, at) => ({
    item: id,
    answers: forEachQuestion((question) => ["first", "tie", "second"][Math.sign(gap(answers[question], first, second)) + 1]),
    ...(at === 0 && comment && { comment }),
    seconds: Number((seconds / pairs.length).toFixed(2)),
    prefilled,
    replaces: replaces[id] ?? revision,
  }));
}
