METHODS = {}


def method(name):
    def register(function):
        METHODS[name] = function
        return function

    return register


@method("card")
def by_card():
    return "paid"


def pay(name):
    return METHODS[name]()


class Method:
    fee = 0

    def cost(self):
        return self.fee


class Voucher(Method):
    fee = 3
