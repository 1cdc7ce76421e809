package sbst;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The system class loader of a trial run. It logs missing classes, and lookups of resources. */
public final class Loader extends URLClassLoader {
    /** The parts of the JDK that look something up on behalf of their caller. */
    private static final String[] GO_BETWEENS = {
        "sbst.Loader", "java.lang.", "java.net.URLClassLoader", "java.security.AccessController",
        "java.util.ServiceLoader", "java.util.ResourceBundle", "java.util.Spliterator",
        "java.util.Iterator", "java.util.stream.", "javax.script.", "jdk.internal.loader.",
        "jdk.internal.reflect.", "sun.reflect."
    };

    /** The files that are tried before that of a bundle's base name: providers, and each locale. */
    private static final String BEFORE_BUNDLE = "META-INF/services/.*|.*_[a-z]{2,3}[_.][^/]*";

    private final Set<String> logged = Collections.newSetFromMap(new ConcurrentHashMap<String, Boolean>());

    public Loader(ClassLoader standard) throws IOException {
        super(new URL[0], standard.getParent());
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            appendToClassPathForInstrumentation(entry);
        }
    }

    /** The JVM calls this for each -javaagent. */
    void appendToClassPathForInstrumentation(String entry) throws IOException {
        addURL(new File(entry).toURI().toURL());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            return super.findClass(name);
        } catch (ClassNotFoundException e) {
            Stub.log("missed", name);
            log("unloaded", name);
            throw e;
        }
    }

    @Override
    public URL getResource(String name) {
        URL found = super.getResource(name);
        log(found == null ? "absent" : "found", name);
        return found;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        Enumeration<URL> found = super.getResources(name);
        log(found.hasMoreElements() ? "found" : "absent", name);
        return found;
    }

    /** This gives away the class folders, as a lookup of the empty name does. */
    @Override
    public URL[] getURLs() {
        log("found", "");
        return super.getURLs();
    }

    /** Logs a lookup once, with the class that has asked. */
    private void log(String kind, String name) {
        boolean isOptional = kind.equals("unloaded") || (kind.equals("absent") && name.matches(BEFORE_BUNDLE));
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String asker = frame.getClassName();
            if (isOptional && asker.startsWith("java.util.ResourceBundle")) {
                return;
            }
            if (!isGoBetween(asker)) {
                String lookup = asker + "\t" + name;
                if (logged.add(lookup)) {
                    Stub.log(kind, lookup);
                }
                return;
            }
        }
    }

    private static boolean isGoBetween(String name) {
        for (String start : GO_BETWEENS) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }
}
