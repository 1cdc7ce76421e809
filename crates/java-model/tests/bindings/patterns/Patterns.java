class Node { void visit() { } }
class Leaf extends Node { void visit() { } }
class Fork extends Node { void visit() { } }
record Pair(Leaf left, Fork right) { }
enum Colour { RED, GREEN }

/** Members that nobody wrote, and variables that a pattern declares. */
class Patterns {
    void go(Node node, Pair pair, Colour colour) {
        if (node instanceof Leaf leaf) leaf.visit/*=Leaf::visit()*/();
        if (!(node instanceof Fork fork)) return;
        fork.visit/*=Fork::visit()*/();
        pair.right/*=Pair::right()*/().visit/*=Fork::visit()*/();
        new Pair/*=Pair::<init>(Leaf,Fork)*/(null, fork);
        var chosen = switch (colour) {
            case RED/*=Colour::RED*/ -> new Leaf/*=Leaf::<init>()*/();
            default -> { yield pair.left(); }
        };
        chosen.visit/*=Leaf::visit()*/();
    }
}
