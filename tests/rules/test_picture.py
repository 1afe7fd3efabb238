from xml.etree import ElementTree

from arena.rules.picture import Picture


def test_a_games_text_stays_text():
    picture, words = Picture(), '</text><b x="1">&'
    picture.text((0, 0), words, fill='" x="1')
    assert words in "".join(ElementTree.fromstring(picture.svg()).itertext())


def test_the_frame_holds_every_shape():
    picture = Picture()
    picture.circle((10, -4), 2, "red")
    picture.line([(-3, 0), (0, 6)], "red")
    left, top, width, height = map(float, picture.view_box().split())
    assert left <= -3 and top <= -6 and left + width >= 12 and top + height >= 6
