package sbst;

import static sbst.Reflect.call;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Listens to JUnit 4, also where it runs tests in the style of JUnit 3, or under the platform. */
public final class Junit4 {
    public static void on(Object event, Object subject) {
        try {
            handle((String) event, subject);
        } catch (Exception problem) {
            Marks.giveUp("this JUnit cannot be watched (" + problem + ")");
        }
    }

    private static void handle(String event, Object subject) throws Exception {
        switch (event) {
            case "build":
                // Parameters and the objects of JUnit 3 are made with the runner.
                Marks.open(subject, ((Class<?>) subject).getName(), null).isRun = false;
                break;
            case "run":
                leaveOut(subject, Marks.open(subject, classOf(subject), null));
                break;
            case "fireTestStarted":
                open(subject);
                break;
            case "fireTestFailure":
                end(call(subject, "getDescription"), "failed");
                break;
            case "fireTestAssumptionFailed":
                end(call(subject, "getDescription"), "skipped");
                break;
            case "fireTestIgnored":
                end(subject, "skipped");
                break;
            case "build ends":
            case "run ends":
            case "fireTestFinished":
                Marks.close(Marks.find(subject));
                break;
            default:
        }
    }

    private static String classOf(Object runner) throws Exception {
        if (Reflect.is(runner.getClass(), "org.junit.runners.ParentRunner")) {
            return call(call(runner, "getTestClass"), "getName");
        }
        return call(call(runner, "getDescription"), "getClassName");
    }

    private static Marks.Frame open(Object description) throws Exception {
        String method = call(description, "getMethodName");
        String bare = method == null ? null : method.split("\\[", -1)[0];
        return Marks.open(
                description, String.valueOf((Object) call(description, "getClassName")), bare);
    }

    /** A class that fails, and a test that is ignored, have never started. */
    private static void end(Object description, String status) throws Exception {
        Marks.Frame started = Marks.find(description);
        Marks.Frame frame = started == null ? open(description) : started;
        frame.status = frame.status.equals("failed") ? frame.status : status;
        if (started == null) {
            Marks.close(frame);
        }
    }

    private static void leaveOut(Object runner, Marks.Frame frame) throws Exception {
        Field children = Reflect.field(runner, "filteredChildren", "fFilteredChildren");
        if (children != null && Reflect.has(runner, "getFilteredChildren", 0)) {
            children.set(runner, wanted(call(runner, "getFilteredChildren"), frame));
        } else if (Reflect.is(runner.getClass(), "org.junit.internal.runners.JUnit38ClassRunner")) {
            Object suite = Reflect.field(runner, "test", "fTest").get(runner);
            Field field = Reflect.field(suite, "fTests");
            if (field != null) {
                field.set(suite,
                        new java.util.Vector<>(wanted((Collection<?>) field.get(suite), frame)));
            }
        }
    }

    private static List<Object> wanted(Collection<?> children, Marks.Frame frame) throws Exception {
        List<Object> wanted = new ArrayList<>();
        for (Object child : children) {
            boolean isMethod =
                    Reflect.is(child.getClass(), "org.junit.runners.model.FrameworkMethod")
                    || Reflect.is(child.getClass(), "junit.framework.TestCase");
            if (!isMethod || !Plan.skips(frame, call(child, "getName"))) {
                wanted.add(child);
            }
        }
        return wanted;
    }
}
