class Seed { Tree grow() { return null; } }
class Tree { Tree() { } Tree(Seed seed) { } void fell() { } }
interface Step<A, B> { B take(A from); }
interface Action { void run(); }
interface Maker { Tree make(); }

class Chain<T> {
    <R> Chain<R> then(Step<? super T, ? extends R> step) { return null; }
    T end() { return null; }
}

/** A lambda takes its types from the parameter, and its shape helps to choose the method. */
class Lambdas {
    static Tree plant(Seed seed) { return null; }
    static Tree plant(Tree cutting) { return null; }
    void accept(Action action) { }
    void accept(Maker maker) { }
    void accept(Step<Tree, Tree> step) { }

    void go(Chain<Seed> seeds, Tree oak) {
        seeds.then(seed -> seed.grow/*=Seed::grow()*/()).end().fell/*=Tree::fell()*/();
        seeds.then(Seed::grow/*=Seed::grow()*/).end().fell/*=Tree::fell()*/();
        seeds.then(Lambdas::plant/*=Lambdas::plant(Seed)*/);
        Step<Seed, Tree> create = Tree::new/*=Tree::<init>(Seed)*/;
        Action bound = oak::fell/*=Tree::fell()*/;
        accept/*=Lambdas::accept(Action)*/(() -> { return; });
        accept/*=Lambdas::accept(Maker)*/(() -> oak);
        accept/*=Lambdas::accept(Step)*/(tree -> plant/*=Lambdas::plant(Tree)*/(tree));
    }
}
