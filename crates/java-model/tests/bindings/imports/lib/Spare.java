package lib;

public class Spare { public static void pick() { } }
