"""The bar chart and the heatmap."""

import re

from cardlib.charts import draw_bars, draw_heatmap


def test_each_bar_is_as_long_as_its_share_of_the_longest():
    picture = draw_bars({"Ann": 40, "Bo": 10, "Cy": 0}, "Points")
    assert re.findall(r"width:([\d.]+)%;flex", picture.html) == ["100.0", "25.0", "0.0"]
    assert picture.text == "Points\nAnn: 40\nBo: 10\nCy: 0"


def test_a_label_stays_text():
    html = draw_bars({"<img>": 1}, "<img>").html
    assert html.count("&lt;img&gt;") == 2
    assert "<img" not in html


def test_the_heatmap_colours_each_square_by_how_common_it_is():
    squares = re.compile(r"width:(\d+)px;background:(#\w+)")
    assert squares.findall(draw_heatmap([[5, 5], [5, 5]]).html) == [("12", "#f7f7f7")] * 2
    colours = [colour for _, colour in squares.findall(draw_heatmap([[9, 1], [1, 9]]).html)]
    assert colours == ["#b35806", "#542788", "#542788", "#b35806"]
