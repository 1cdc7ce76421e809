package sbst;

import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** What sbst has chosen. Tests are only ever left out by name, so one that we do not know runs. */
final class Plan {
    private static Set<String> lines;

    static boolean exists() {
        return new File(Agent.folder, "plan").exists();
    }

    /** Whether none of the tests of a class that Surefire found is wanted. */
    static boolean skipsClass(String type) throws IOException {
        return has("class " + type);
    }

    /** Whether this method is left out of a class that is about to run. A suite needs all its members. */
    static boolean skips(Marks.Frame type, String method) throws IOException {
        for (String outer : type.around) {
            if (has("whole " + outer)) {
                return false;
            }
        }
        return has("test " + type.type + "#" + method);
    }

    private static synchronized boolean has(String line) throws IOException {
        if (lines == null) {
            lines = new HashSet<>(Agent.lines("plan"));
        }
        return lines.contains(line);
    }
}
