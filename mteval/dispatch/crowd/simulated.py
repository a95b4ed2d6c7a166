"""Simulated annotators, and the made-up truth that they judge."""

import random
from dataclasses import dataclass
from typing import Literal

from mteval.protocols.model import Answer, Answers, Protocol, Question


@dataclass(frozen=True)
class Manner:
    """How a simulated annotator works."""

    name: str
    answers: Literal["reads", "passes", "guesses"] = "reads"
    #: For one who reads: the chance of overlooking a flaw, and of seeing one where there is none.
    misses: float = 0.15
    false_alarms: float = 0.02
    #: The usual time on an item.
    seconds: float = 20
    #: The chance of leaving for good after any one item.
    quits: float = 0

    def judge(self, protocol: Protocol, truth: Answers, chance: random.Random) -> Answers:
        return {each.id: self._answer(each, truth[each.id], chance) for each in protocol.questions}

    def _answer(self, question: Question, true: Answer, chance: random.Random) -> Answer:
        values = question.values
        if self.answers != "reads":
            return values[-1] if self.answers == "passes" else chance.choice(values)
        if isinstance(true, str):
            return chance.choice(values) if chance.random() < self.misses else true
        step = max(1, len(values) // 5)
        if true < int(values[-1]) and chance.random() < self.misses:
            return min(true + step, int(values[-1]))
        return max(true - step, int(values[0])) if chance.random() < self.false_alarms else true


MANNERS = {
    manner.name: manner
    for manner in (
        Manner("careful"),
        Manner("strict", misses=0.05, false_alarms=0.1, seconds=25),
        Manner("lazy", "passes", seconds=4),
        Manner("random", "guesses", seconds=6),
        Manner("quitting", quits=0.05),
    )
}


def made_up_truth(protocol: Protocol, chance: random.Random) -> Answers:
    """One category in ten has a flaw, and three yes/no questions in ten fail."""
    failing = {"flaw": 0.1, "yesno": 0.3}
    return {
        each.id: int(chance.random() >= failing[each.type])
        if each.type in failing
        else chance.choice(each.values)
        for each in protocol.questions
    }
