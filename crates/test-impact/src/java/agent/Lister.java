package sbst;

import static sbst.Reflect.call;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.*;

/** Finds the tests in the classes that Surefire would run, without running any of their code. */
final class Lister {
    /** The runners of JUnit 4 whose tests are just the methods with `@Test`. */
    private static final List<String> PLAIN_RUNNERS =
            Arrays.asList("BlockJUnit4ClassRunner", "JUnit4", "MockitoJUnitRunner", "Parameterized",
                    "SpringJUnit4ClassRunner", "SpringRunner");
    /** The tests of such a class may build on each other. */
    private static final List<String> ORDERED = Arrays.asList("FixMethodOrder", "TestMethodOrder");

    private final ClassLoader loader;
    private final Object mojo;
    private final List<Json> tests = new ArrayList<>();

    Lister(ClassLoader loader, Object mojo) {
        this.loader = loader;
        this.mojo = mojo;
    }

    List<Json> list(List<String> classes) throws Exception {
        boolean hasJunit =
                has("org/junit/runner/Runner") || has("org/junit/platform/commons/JUnitException");
        if (!classes.isEmpty() && (!hasJunit || has("org/testng/TestNG"))) {
            Marks.giveUp("only JUnit 4 and later can be watched, without TestNG");
        }
        for (String name : classes) {
            int before = tests.size();
            try {
                Class<?> type = loader.loadClass(name);
                if (Modifier.isAbstract(type.getModifiers())
                        && annotation(type, "RunWith") == null) {
                    continue;
                } else if (!addMethods(type, name, new ArrayList<Class<?>>())
                        || tests.size() == before && mayBeTest(type)) {
                    tests.subList(before, tests.size()).clear();
                    add(name, name, Reflect.ancestry(type));
                }
            } catch (ClassNotFoundException | LinkageError | TypeNotPresentException unreadable) {
                tests.subList(before, tests.size()).clear();
                add(name, name, new ArrayList<Class<?>>());
            }
        }
        return tests;
    }

    private boolean has(String type) {
        return loader.getResource(type + ".class") != null;
    }

    /** Adds the tests of a class and of those nested in it. False if they only run as a whole. */
    private boolean addMethods(Class<?> type, String scanned, List<Class<?>> outer)
            throws Exception {
        List<Class<?>> ancestry = Reflect.ancestry(type);
        List<Class<?>> all = new ArrayList<>(outer);
        all.addAll(ancestry);
        boolean isJunit3 = Reflect.is(type, "junit.framework.TestCase");
        Set<String> names = new TreeSet<>();
        for (Class<?> up : ancestry) {
            if (!isPlain(up)) {
                return false;
            }
            for (Method method : up.getDeclaredMethods()) {
                if (method.getName().equals("suite") && Modifier.isStatic(method.getModifiers())) {
                    return false;
                } else if (isJunit3 && isNamedAsTest(method) || annotation(method, "Test") != null
                        || annotation(method, "Testable") != null) {
                    names.add(method.getName());
                }
            }
        }
        for (String name : names) {
            if (isAskedFor(type, name)) {
                add(type.getName() + "#" + name, scanned, all);
            }
        }
        for (Class<?> up : ancestry) {
            for (Class<?> inner : up.getDeclaredClasses()) {
                boolean isNested = annotation(inner, "Nested") != null && !all.contains(inner);
                // An inherited nested class has one name for all the classes that it runs in.
                if (isNested && (up != type || !addMethods(inner, scanned, all))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean isPlain(Class<?> type) throws Exception {
        for (String name : ORDERED) {
            if (annotation(type, name) != null) {
                return false;
            }
        }
        for (AnnotatedElement field : type.getDeclaredFields()) {
            if (annotation(field, "Testable") != null) {
                return false;
            }
        }
        Annotation runner = annotation(type, "RunWith");
        return runner == null
                ? annotation(type, "Testable") == null
                : PLAIN_RUNNERS.contains(Reflect.<Class<?>>call(runner, "value").getSimpleName());
    }

    /** Whether an engine that we do not know might run this class. */
    private static boolean mayBeTest(Class<?> type) {
        boolean mayBe = type.getAnnotations().length > 0 || type.getSuperclass() != Object.class;
        for (Method method : type.getDeclaredMethods()) {
            mayBe |= method.getAnnotations().length > 0 || isNamedAsTest(method);
        }
        return mayBe;
    }

    private static boolean isNamedAsTest(Method method) {
        return method.getName().startsWith("test") && method.getParameterCount() == 0
                && method.getReturnType() == void.class;
    }

    /** Whether the user's own `-Dtest` lets this method run. */
    private boolean isAskedFor(Class<?> type, String method) throws Exception {
        String asked = call(mojo, "getTest");
        if (asked == null || !asked.contains("#") || asked.contains("[")) {
            return true;
        }
        Object filter = call(mojo, "getSpecificTests");
        Method shouldRun = filter.getClass().getMethod("shouldRun", Class.class, String.class);
        return (Boolean) shouldRun.invoke(filter, type, method);
    }

    private void add(String name, String scanned, List<Class<?>> types) {
        Set<String> names = new LinkedHashSet<>(Arrays.asList(scanned));
        for (Class<?> type : types) {
            names.add(type.getName());
        }
        tests.add(Json.object("name", name, "scanned", scanned, "classes", names));
    }

    /** The annotation of this simple name on an element, or on any of its annotations. */
    private static Annotation annotation(AnnotatedElement element, String name) {
        List<Annotation> all = new ArrayList<>(Arrays.asList(element.getAnnotations()));
        Set<Class<?>> seen = new HashSet<>();
        for (int at = 0; at < all.size(); at++) {
            Class<?> type = all.get(at).annotationType();
            if (type.getName().endsWith("." + name)) {
                return all.get(at);
            } else if (seen.add(type)) {
                all.addAll(Arrays.asList(type.getAnnotations()));
            }
        }
        return null;
    }
}
