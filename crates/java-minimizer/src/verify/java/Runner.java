package sbst;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;

/** Runs tests of a class, and logs how they end. There is a subclass for each framework. */
public abstract class Runner {
    private static final int MAX_CAUSES = 20;

    /** Whether suite() is to be called. */
    boolean hasSuite;

    /** Without methods, the framework finds the tests. */
    abstract void run(Class<?> type, List<String> methods) throws Throwable;

    /** Takes the subclass, the test class, whether it has a suite, and the methods. */
    public static void main(String[] args) {
        // The log must be open before a test can install a security manager.
        Stub.log("started", args[1]);
        haltAfter(Double.parseDouble(System.getenv("SBST_MAX_SECONDS")));
        try {
            Runner runner = (Runner) Class.forName("sbst." + args[0]).getDeclaredConstructor().newInstance();
            Class<?> type = Class.forName(args[1], false, Runner.class.getClassLoader());
            runner.hasSuite = Boolean.parseBoolean(args[2]);
            runner.run(type, Arrays.asList(args).subList(3, args.length));
        } catch (InvocationTargetException e) {
            failed(e.getCause());
        } catch (ExceptionInInitializerError e) {
            failed(e);
        } catch (Throwable e) {
            unable(e);
        }
        Stub.log("done", "");
        Runtime.getRuntime().exit(0);
    }

    /** The thread stands among the JVM's own, where a test that counts its threads does not look. */
    private static void haltAfter(double seconds) {
        Thread watchdog = new Thread(Thread.currentThread().getThreadGroup().getParent(), "sbst") {
            @Override
            public void run() {
                try {
                    Thread.sleep((long) (seconds * 1000));
                } catch (InterruptedException e) {
                    return;
                }
                Runtime.getRuntime().halt(125);
            }
        };
        watchdog.setDaemon(true);
        watchdog.start();
    }

    static void passed() {
        Stub.log("passed", "");
    }

    static void failed(Throwable thrown) {
        log("failed", thrown);
    }

    /** JUnit 3 and 4 report a test that they cannot start as the failure of one that they make up. */
    static void ended(String test, Throwable thrown) {
        boolean isMadeUp = test.startsWith("initializationError") || test.startsWith("warning(junit.");
        log(isMadeUp ? "unable" : "failed", thrown);
    }

    /** The test could not be started. */
    static void unable(Throwable thrown) {
        log("unable", thrown);
    }

    private static void log(String kind, Throwable thrown) {
        for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++) {
            Stub.log(depth == 0 ? kind : "cause", thrown.getClass().getName() + "\t" + thrown.getMessage());
            StackTraceElement[] frames = thrown.getStackTrace();
            if (frames.length > 0) {
                Stub.log("thrower", frames[0].getClassName());
            }
            thrown = thrown.getCause();
        }
    }
}
