import pytest

from personas.engine import remarks


def remark(text):
    (reading,) = remarks.read([text], [["京都"]])
    return next(found for found in reading.remarks if found.key == "京都")


@pytest.mark.parametrize(
    "worse",
    [
        "京都の夏は美しい。",
        "昔の京都は美しい。",
        "京都風は美しい。",
        "しかし京都は美しい。",
        "その点で京都は美しい。",
        "「京都は美しい。」",
    ],
)
def test_a_plain_statement_is_the_better_reply(worse):
    plain, doubted = remark("京都は美しい。"), remark(worse)
    assert doubted.quotable < 0.8 * plain.quotable
