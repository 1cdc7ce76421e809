from shop.stock import spare_part

LETTER = spare_part()[0]


def answer():
    return 7
