class Fruit { void eat() { } }
class Apple extends Fruit { void eat() { } }
class Pear extends Fruit { void eat() { } }
interface Heavy { void lift(); }

class Box<T extends Fruit> {
    T content;
    Box(T content) { }
    T get() { return content; }
    class Lid { T under() { return content; } }
}
class Crate<U extends Fruit> extends Box<U> { Crate() { super(null); } }
class AppleCrate extends Crate<Apple> { }

/** Which `eat` is called shows the type of the expression before it. */
class Boxes {
    static <T> T either(T first, T second) { return first; }
    static <T extends Fruit> T open(Box<? extends T> box) { return box.get(); }

    <T extends Pear & Heavy> void go(AppleCrate crate, Box<? extends Pear> some, Box<?> any, Box raw, Box<Pear>.Lid lid, T both) {
        crate.get/*=Box::get()*/().eat/*=Apple::eat()*/();
        crate.content/*=Box::content*/.eat/*=Apple::eat()*/();
        some.get().eat/*=Pear::eat()*/();
        any.get().eat/*=Fruit::eat()*/();
        raw.get().eat/*=Fruit::eat()*/();
        lid.under/*=Box$Lid::under()*/().eat/*=Pear::eat()*/();
        both.eat/*=Pear::eat()*/();
        both.lift/*=Heavy::lift()*/();
        open/*=Boxes::open(Box)*/(crate).eat/*=Apple::eat()*/();
        either(new Apple(), new Pear()).eat/*=Fruit::eat()*/();
        Boxes.<Fruit>either(new Apple(), null).eat/*=Fruit::eat()*/();
        new Box<>(new Pear()).get().eat/*=Pear::eat()*/();
    }
}
