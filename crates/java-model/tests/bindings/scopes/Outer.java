class Left { void go() { } }
class Right { void go() { } }
class Base { Right value; void act(long n) { } }

/** The nearest declaration of a name shadows all others, even one that would fit better. */
class Outer {
    Left value;
    void act(int n) { }
    void only() { }

    class Inner extends Base {
        void run() {
            value/*=Base::value*/.go/*=Right::go()*/();
            Outer.this.value/*=Outer::value*/.go/*=Left::go()*/();
            act/*=Base::act(long)*/(1);
            only/*=Outer::only()*/();
        }
    }

    void locals(Right[] all) {
        for (Right value : all) value.go/*=Right::go()*/();
        value.go/*=Left::go()*/();
        { var value = new Right(); value.go/*=Right::go()*/(); }
        new Base() { void run() { value/*=Base::value*/.go/*=Right::go()*/(); } };
        class Right extends Left { }
        new Right().go/*=Left::go()*/();
    }

    void variableBeforeType(Right Left) {
        Left.go/*=Right::go()*/();
    }
}
