package app;

class Item { static void of() { } }
