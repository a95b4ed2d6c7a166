"""What a person's answers to known items say of them."""

from math import exp, lgamma

#: Beta priors of a careful person: they find five flaws in six, and mark one clean answer in thirteen.
_FINDS = (25.0, 5.0)
_FALSE_ALARMS = (2.0, 24.0)
#: Someone who does not read marks at one rate whatever the truth: hardly ever, by the toss of a coin, or
#: at any rate at all.
_BLIND_RATES = ((0.02, 5.0), (30.0, 30.0), (1.0, 1.0))


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _log_chance(prior: tuple[float, float], yes: int, no: int) -> float:
    return _log_beta(prior[0] + yes, prior[1] + no) - _log_beta(*prior)


def odds_of_not_reading(found: int, missed: int, false_alarms: int, clean: int) -> float:
    """The Bayes factor of "marks without reading" against "careful". It stays near 1 on few answers.

    >>> odds_of_not_reading(0, 1, 0, 8) < 10 < 100 < odds_of_not_reading(0, 5, 0, 40)
    True
    """
    careful = _log_chance(_FINDS, found, missed) + _log_chance(_FALSE_ALARMS, false_alarms, clean)
    blind = (_log_chance(prior, found + false_alarms, missed + clean) for prior in _BLIND_RATES)
    return sum(exp(min(each - careful, 700)) for each in blind) / len(_BLIND_RATES)
