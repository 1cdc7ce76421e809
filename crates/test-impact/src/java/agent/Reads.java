package sbst;

import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** What the JDK's hooks report: files, folders, variables and child processes. */
public final class Reads {
    /**
     * Libraries read their settings from such resources once, and keep them where we cannot see.
     */
    private static final Pattern SETTINGS = Pattern.compile(
            ".*classes/(META-INF/.*|(config/)?[^/]*\\.(properties|xml|ya?ml|conf))");

    private static final Map<String, Integer> numbers = new ConcurrentHashMap<>();
    private static String root;
    private static List<String> classFolders;

    static void start(String project, List<String> folders) {
        root = project + File.separator;
        classFolders = folders;
    }

    public static void opened(Object file) {
        String path = ours(file);
        if (path != null && !(path.endsWith(".class") && isLoadingClass())) {
            read(path);
        }
    }

    public static void lookedAt(Object file) {
        String path = ours(file);
        if (path != null && !path.endsWith(".class")) {
            read(path);
        }
    }

    public static void listed(Object folder) {
        String path = ours(folder);
        if (path != null && Marks.isTesting()) {
            Marks.hit(number("folder", path));
        }
    }

    public static void startedProgram() {
        // Surefire itself runs `ps` now and then, to see whether Maven is still there.
        if (Marks.isTesting() && !isCalledFrom("PpidChecker")) {
            Marks.hit(number("blind", "program"));
        }
    }

    /** The JDK keeps bundles, so only the first test to ask would be seen to read one. */
    public static void askedForBundle(Object name) {
        String bundle = String.valueOf(name);
        if (!bundle.startsWith("sun.") && !bundle.startsWith("com.sun.")
                && !bundle.contains(".jacoco.")) {
            Marks.hit(number("bundle", bundle));
        }
    }

    public static void askedForVariable(Object name) {
        if (name != null && Marks.isTesting()) {
            Marks.hit(number("variable", (String) name));
        }
    }

    private static void read(String path) {
        if (SETTINGS.matcher(path.replace(File.separatorChar, '/')).matches()) {
            Marks.hitForAll(number("file", path));
        } else if (Marks.isTesting()) {
            Marks.hit(number("file", path));
        }
    }

    private static int number(String kind, String name) {
        Integer number = numbers.get(kind + name);
        if (number == null) {
            numbers.put(kind + name, number = Marks.number(Json.variant(kind, name)));
        }
        return number;
    }

    /** The absolute path of a file or a path, if that is the project's. */
    private static String ours(Object file) {
        if (file == null
                || file instanceof Path
                        && ((Path) file).getFileSystem() != FileSystems.getDefault()) {
            return null;
        }
        String path = new File(file.toString()).getAbsolutePath();
        boolean isOurs = (path + File.separator).startsWith(root);
        for (String folder : classFolders) {
            isOurs |= path.startsWith(folder);
        }
        return isOurs && !path.contains("target" + File.separator + "surefire") ? path : null;
    }

    private static boolean isLoadingClass() {
        return isCalledFrom("ClassLoader.loadClass") || isCalledFrom("ClassLoader.findClass");
    }

    private static boolean isCalledFrom(String caller) {
        for (StackTraceElement call : new Throwable().getStackTrace()) {
            if ((call.getClassName() + "." + call.getMethodName()).contains(caller)) {
                return true;
            }
        }
        return false;
    }
}
