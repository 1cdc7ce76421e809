package sbst;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.List;

/** Starts in Maven's JVM, and from there in each JVM that Surefire forks. */
public final class Agent implements ClassFileTransformer {
    /** Holds this jar, and the files by which sbst and its JVMs talk. */
    static File folder;

    private static Instrumentation instrumentation;
    private static volatile List<String> classFolders = Collections.emptyList();
    private static boolean isWatching;

    /** Only the JDK's classes are loaded before us, and have to be changed afterwards. */
    private final boolean isForJdk;

    private Agent(boolean isForJdk) {
        this.isForJdk = isForJdk;
    }

    /** The argument is a file in our folder: `started` for Maven, or a fork's class folders. */
    public static void premain(String argument, Instrumentation given) throws Exception {
        File file = new File(argument);
        folder = file.getParentFile();
        instrumentation = given;
        instrumentation.addTransformer(new Agent(false));
        if (file.getName().equals("started")) {
            file.createNewFile();
        } else {
            watch(lines(file.getName()));
        }
    }

    /** Starts to watch the classes in these folders. */
    static synchronized void watch(List<String> folders) throws Exception {
        classFolders = folders;
        Marks.start();
        if (!isWatching) {
            isWatching = true;
            Reads.start(lines("root").get(0), folders);
            Class<?>[] loaded = Hooks.JDK;
            instrumentation.addTransformer(new Agent(true), true);
            instrumentation.retransformClasses(loaded);
        }
    }

    static List<String> lines(String name) throws IOException {
        return Files.readAllLines(new File(folder, name).toPath(), StandardCharsets.UTF_8);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        // To look at a class of the JDK as it is first loaded might need that very class.
        if (name == null || isForJdk != (loader == null) || isForJdk && old == null) {
            return null;
        }
        try {
            File file = isForJdk ? null : classFile(name, domain);
            if (file != null) {
                bytes = Probes.add(bytes, file);
            }
            return Hooks.wants(name) ? Hooks.add(name, bytes) : file == null ? null : bytes;
        } catch (Throwable problem) {
            Marks.giveUp(name + " cannot be watched (" + problem + ")");
            return null;
        }
    }

    /** The project's file of this class, whichever loader asks for it. */
    private static File classFile(String name, ProtectionDomain domain) {
        if (classFolders.isEmpty()) {
            return null;
        }
        Object source = domain == null || domain.getCodeSource() == null
                ? null
                : domain.getCodeSource().getLocation();
        if (String.valueOf(source).endsWith(".jar")) {
            return null;
        }
        for (String classes : classFolders) {
            File file = new File(classes, name + ".class");
            if (file.isFile()) {
                return file;
            }
        }
        return null;
    }
}
