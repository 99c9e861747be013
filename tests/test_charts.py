"""The bar chart."""

from cardlib.charts import draw_bars


def test_a_label_stays_text():
    assert "<img" not in draw_bars({"<img>": 1}, "<img>").html
