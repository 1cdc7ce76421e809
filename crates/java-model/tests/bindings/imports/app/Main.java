package app;

import static lib.Tools.*;
import static lib.Spare.pick;

import lib.*;
import lib.Item;
import lib.Tools.Nested;

/** A single import comes before the own package, and that before an import on demand. */
class Main {
    void go() {
        Item.of/*=lib.Item::of()*/();
        app.Item.of/*=app.Item::of()*/();
        Spare.pick/*=app.Spare::pick()*/();
        Nested.of/*=lib.Tools$Nested::of()*/();
        pick/*=lib.Spare::pick()*/();
        size/*=lib.Tools::size(long)*/(LIMIT/*=lib.Tools::LIMIT*/);
    }
}

class Spare { static void pick() { } }
