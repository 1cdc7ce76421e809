package lib;

public class Item { public static void of() { } }
