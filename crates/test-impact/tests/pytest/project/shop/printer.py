def banner():
    return "SHOP"


def double(number):
    return 2 * number


def in_thread():
    return "woven"


if __name__ == "__main__":
    print(banner())
