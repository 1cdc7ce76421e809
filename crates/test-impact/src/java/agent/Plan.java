package sbst;

import java.io.File;
import java.io.IOException;
import java.util.*;

/** What sbst has chosen. Tests are only ever left out by name, so one that we do not know runs. */
final class Plan {
    private static Set<String> lines;

    static boolean exists() {
        return new File(Agent.folder, "plan").exists();
    }

    /** Those of the classes that Surefire found which have a chosen test, in the chosen order. */
    static List<String> choose(List<String> classes) throws IOException {
        Set<String> found = new LinkedHashSet<>(classes);
        List<String> chosen = new ArrayList<>();
        for (String line : Agent.lines("plan")) {
            String type = line.substring(line.indexOf(' ') + 1);
            if (line.startsWith("run ") && found.remove(type)) {
                chosen.add(type);
            } else if (line.startsWith("class ")) {
                found.remove(type);
            }
        }
        chosen.addAll(found);
        return chosen;
    }

    /**
     * Whether this method is left out of a class that is about to run. A suite needs all its
     * members.
     */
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
