interface Named { int LIMIT = 1; default void greet() { } }
interface Polite extends Named { default void greet() { } }

class Shape implements Named {
    int size;
    static void count() { }
    Shape copy() { return this; }
    void draw(long scale) { }
    private void draw(int scale) { }
}

/** A method is overridden, a field is hidden, and what is private is not inherited. */
class Square extends Shape implements Polite {
    long size;
    Square copy() { return this; }

    void go(Shape shape) {
        long all = size/*=Square::size*/ + super.size/*=Shape::size*/ + ((Shape) this).size/*=Shape::size*/;
        all += copy/*=Square::copy()*/().size/*=Square::size*/;
        all += super.copy/*=Shape::copy()*/().size/*=Shape::size*/;
        draw/*=Shape::draw(long)*/(LIMIT/*=Named::LIMIT*/);
        greet/*=Polite::greet()*/();
        shape.greet/*=Named::greet()*/();
        Square.count/*=Shape::count()*/();
    }
}
