from shop.units import *
