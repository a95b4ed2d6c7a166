from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mteval.stats.consensus.decision import UNRESOLVED
from mteval.stats.consensus.majority import majority


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from([0, 1, 2, 10**6])), max_size=30))
def test_the_commonest_label_wins_and_a_tie_is_unresolved(rows):
    item, label = np.array(rows, dtype=np.int64).reshape(-1, 2).T
    decision = majority(item, label, 6)
    for at in range(6):
        counts = Counter(label[item == at]).most_common()
        if not counts:
            assert decision.label[at] == UNRESOLVED
            assert np.isnan(decision.confidence[at])
            continue
        tied = len(counts) > 1 and counts[0][1] == counts[1][1]
        assert decision.label[at] == (UNRESOLVED if tied else counts[0][0])
        assert decision.confidence[at] == counts[0][1] / (item == at).sum()
