from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from lsqlib.plots import Picture, figure


def test_the_picture_is_opaque_and_light():
    image = Image.open(BytesIO(Picture(figure()[0], "Empty axes.").png)).convert("RGBA")
    assert image.getchannel("A").getextrema() == (255, 255)
    assert min(image.getpixel((0, 0))) > 250


def test_alt_text_reaches_the_img_unchanged():
    alt = 'x < 3 & "y" > θ₀'
    data, _ = Picture(figure()[0], alt)._repr_mimebundle_()
    img = ElementTree.fromstring(data["text/html"] + "</img>")
    assert img.get("alt") == alt
    assert img.get("src") == "data:image/png;base64," + data["image/png"]


def test_alt_text_is_required():
    with pytest.raises(ValueError, match="alt is empty"):
        Picture(figure()[0], " ")
