package sbst;

import static sbst.Reflect.call;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Optional;

/** Listens to the engines of the JUnit Platform, except the one for JUnit 4. */
public final class Junit5 {
    public static void on(Object event, Object node, Object result) {
        try {
            if (!call(node, "getUniqueId").toString().contains("[engine:junit-vintage]")) {
                handle((String) event, node, result);
            }
        } catch (Exception problem) {
            Marks.giveUp("this JUnit cannot be watched (" + problem + ")");
        }
    }

    private static void handle(String event, Object node, Object result) throws Exception {
        Marks.Frame frame = event.equals("executionFinished") ? Marks.find(node) : open(node);
        if (frame == null) {
            return;
        } else if (event.equals("executionStarted")) {
            leaveOut(node, frame);
            return;
        }
        String status =
                event.equals("executionSkipped") ? "ABORTED" : call(result, "getStatus").toString();
        frame.status = status.equals("FAILED") ? "failed"
                : status.equals("ABORTED")     ? "skipped"
                                               : "passed";
        Marks.close(frame);
    }

    /**
     * The cases of a parameterized test or of a factory count as the method that they come from.
     */
    private static Marks.Frame open(Object node) throws Exception {
        Object test = null;
        String type = "";
        for (Object up = node; up != null && type.isEmpty(); up = optional(up, "getParent")) {
            if (source(up, "MethodSource") != null) {
                test = up;
            } else if (source(up, "ClassSource") != null) {
                type = call(source(up, "ClassSource"), "getClassName");
            }
        }
        String method = test == null ? null : call(source(test, "MethodSource"), "getMethodName");
        Marks.Frame frame = Marks.open(node, type, method);
        frame.isRun = test == null ? source(node, "ClassSource") != null : test == node;
        return frame;
    }

    /** An engine asks for the children of a class only after it has reported its start. */
    private static void leaveOut(Object node, Marks.Frame frame) throws Exception {
        if (frame.method != null) {
            return;
        }
        for (Object child : new ArrayList<>(Reflect.<Collection<?>>call(node, "getChildren"))) {
            Object source = source(child, "MethodSource");
            if (source != null && Plan.skips(frame, call(source, "getMethodName"))) {
                call(child, "removeFromHierarchy");
            }
        }
    }

    private static Object source(Object node, String kind) throws Exception {
        Object source = optional(node, "getSource");
        return source != null && source.getClass().getName().endsWith("." + kind) ? source : null;
    }

    private static Object optional(Object node, String getter) throws Exception {
        return Reflect.<Optional<?>>call(node, getter).orElse(null);
    }
}
