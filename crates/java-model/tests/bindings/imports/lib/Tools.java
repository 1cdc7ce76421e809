package lib;

public class Tools {
    public static final int LIMIT = 1;
    public static void pick() { }
    public static void size(long n) { }
    /** It fits better, but only this package sees it. */
    static void size(int n) { }
    public static class Nested { public static void of() { } }
}
