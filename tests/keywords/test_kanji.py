"""The kanji functions, beside Python's own Shift-JIS codec and string methods."""

from hypothesis import given
from hypothesis import strategies as st

from n88py.keywords.kanji import kinstr, klen, kmid

# The second byte of ア is A, that of 表 is \, and both of ＝ could start a kanji.
TEXTS = st.text("A\\ｱア表＝あ", max_size=12)


@given(TEXTS, st.integers(1, 14), st.integers(0, 14))
def test_kmid_counts_characters(text, position, count):
    data = text.encode("cp932")
    assert klen(data) == len(text)
    assert kmid(data, position, count).decode("cp932") == text[position - 1 :][:count]


@given(TEXTS, TEXTS.map(lambda text: text[:2]).filter(bool), st.integers(1, 14))
def test_kinstr_finds_only_whole_characters(text, sought, position):
    found = kinstr(position, text.encode("cp932"), sought.encode("cp932"))
    assert found == text.find(sought, position - 1) + 1
