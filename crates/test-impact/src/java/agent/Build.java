package sbst;

import static sbst.Reflect.call;

import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Steps in, inside Maven, when Surefire has found the test classes of a module. Without a plan it
 * lists them and lets none run. If this is the build's only run of Surefire, it then waits for the
 * plan.
 */
public final class Build {
    private static final String SUREFIRE = "org.apache.maven.plugins:maven-surefire-plugin";
    private static Boolean isOurs;

    public static Object scanned(Object scan, Object mojo) throws Exception {
        List<String> classes = new ArrayList<>();
        for (int at = 0; at < Reflect.<Integer>call(scan, "size"); at++) {
            classes.add(call(scan, "getClassName", at));
        }
        if (!concernsUs(mojo)) {
            return scan;
        }
        List<String> wanted = new ArrayList<>();
        try {
            if (!Plan.exists()) {
                list(classes, mojo);
            }
            if (Plan.exists()) {
                wanted = Plan.choose(classes);
                watch(mojo);
            }
        } catch (Exception | LinkageError problem) {
            Throwable cause =
                    problem instanceof InvocationTargetException ? problem.getCause() : problem;
            Marks.giveUp("this Surefire cannot be watched (" + cause + ")");
            wanted = Plan.exists() ? classes : wanted;
        }
        if (!classes.isEmpty()) {
            call(mojo, "setFailIfNoTests", false);
            call(mojo, "setFailIfNoSpecifiedTests", false);
        }
        return scan.getClass().getConstructor(List.class).newInstance(wanted);
    }

    /** Failsafe shares Surefire's code, and a test may start a Maven that inherits our options. */
    private static synchronized boolean concernsUs(Object mojo) throws Exception {
        if (isOurs == null) {
            isOurs = new File(Agent.folder, "claimed").createNewFile();
        }
        return isOurs && "surefire".equals(call(mojo, "getPluginName"));
    }

    private static synchronized void list(List<String> classes, Object mojo) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String element : classPath(mojo)) {
            urls.add(new File(element).toURI().toURL());
        }
        ClassLoader jdk = ClassLoader.getSystemClassLoader().getParent();
        List<Json> tests;
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), jdk)) {
            tests = new Lister(loader, mojo).list(classes);
        }
        Object toolchain = Reflect.has(mojo, "getToolchain", 0) ? call(mojo, "getToolchain") : null;
        String java = System.getProperty("java.vendor") + " "
                + System.getProperty("java.runtime.version");
        boolean stopsEarly = Reflect.has(mojo, "getSkipAfterFailureCount", 0)
                && Reflect.<Integer>call(mojo, "getSkipAfterFailureCount") > 0;
        Json module = Json.object("tests", tests, "class_path", classPath(mojo), "stops_early",
                stopsEarly, "java", java + " " + toolchain + " " + call(mojo, "getJvm"), "options",
                String.valueOf((Object) call(mojo, "getArgLine")));
        Files.write(new File(Agent.folder, "listing").toPath(),
                module.toString().getBytes(StandardCharsets.UTF_8), StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);

        List<?> modules = call(call(mojo, "getSession"), "getProjects");
        Object plugin = call(call(mojo, "getProject"), "getPlugin", SUREFIRE);
        if (modules.size() == 1 && plugin != null
                && Reflect.<List<?>>call(plugin, "getExecutions").size() <= 1) {
            File waiting = new File(Agent.folder, "waiting");
            waiting.createNewFile();
            while (!Plan.exists() && waiting.exists()) {
                Thread.sleep(5);
            }
        }
    }

    private static void watch(Object mojo) throws Exception {
        List<String> folders = new ArrayList<>();
        for (String element : classPath(mojo)) {
            if (new File(element).isDirectory()) {
                folders.add(element);
            }
        }
        if (!Reflect.<Boolean>call(mojo, "isForking")) {
            Agent.watch(folders);
            return;
        }
        File file = File.createTempFile("classes", "", Agent.folder);
        Files.write(file.toPath(), folders, StandardCharsets.UTF_8);
        String own = call(mojo, "getArgLine");
        // Coming last, we see classes as a JaCoCo of the project's own has left them.
        String agent = "\"-javaagent:" + new File(Agent.folder, "sbst.jar") + "=" + file + "\"";
        call(mojo, "setArgLine", own == null ? agent : own + " " + agent);
    }

    private static List<String> classPath(Object mojo) throws Exception {
        List<String> elements = new ArrayList<>();
        elements.add(call(mojo, "getTestClassesDirectory").toString());
        elements.addAll(call(call(mojo, "getProject"), "getTestClasspathElements"));
        Object more = call(mojo, "getAdditionalClasspathElements");
        if (more instanceof String[]) {
            Collections.addAll(elements, (String[]) more);
        }
        elements.removeAll(Collections.singleton(null));
        return elements;
    }
}
