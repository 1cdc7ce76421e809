UNUSED = 1 / 1


def answer():
    return 42
