import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mteval.campaigns.crowd.planting import plant

TEXTS = [
    "The ferry leaves the harbour at nine, weather permitting.",
    "フェリーは天気がよければ九時に港を出ます。",
    "如果天气好，渡轮九点离开港口。",
    "날씨가 좋으면 여객선은 아홉 시에 항구를 떠납니다.",
    "เรือข้ามฟากออกจากท่าเวลาเก้าโมงถ้าอากาศดี",
    "تغادر العبارة الميناء في الساعة التاسعة إذا سمح الطقس.",
]
DAMAGE = ["dropped", "added", "swapped", "misspelled"]


@pytest.mark.parametrize("text", TEXTS)
def test_each_kind_of_damage_does_what_it_says_in_any_script(text):
    for seed in range(10):
        dropped, added, swapped, misspelled = (plant(text, damage, random.Random(seed)) for damage in DAMAGE)
        assert len(dropped) < len(text) < len(added)
        assert sorted(swapped) == sorted(text)
        assert abs(len(misspelled) - len(text)) <= 4
        for damaged in (dropped, added, swapped, misspelled):
            assert damaged != text
            assert "  " not in damaged
            assert (" " in damaged) == (" " in text)
            assert unicodedata.category(damaged[0])[0] != "M"


@given(st.text(max_size=40), st.sampled_from(DAMAGE))
def test_any_text_is_damaged_or_passed_over(text, damage):
    assert plant(text, damage, random.Random(1)) != text
