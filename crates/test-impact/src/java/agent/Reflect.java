package sbst;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reaches into Maven, Surefire and JUnit, whose versions are not known when we are compiled. */
final class Reflect {
    private static final Map<List<Object>, Method> FOUND = new ConcurrentHashMap<>();

    /** The class with all that it extends and implements, nearest first. */
    static List<Class<?>> ancestry(Class<?> type) {
        List<Class<?>> all = new ArrayList<>();
        for (Class<?> up = type; up != null && up != Object.class; up = up.getSuperclass()) {
            all.add(up);
        }
        for (int at = 0; at < all.size(); at++) {
            all.addAll(Arrays.asList(all.get(at).getInterfaces()));
        }
        return all;
    }

    static boolean is(Class<?> type, String ancestor) {
        for (Class<?> up : ancestry(type)) {
            if (up.getName().equals(ancestor)) {
                return true;
            }
        }
        return false;
    }

    static boolean has(Object target, String name, int arguments) {
        return find(target.getClass(), name, arguments) != null;
    }

    @SuppressWarnings("unchecked")
    static <T> T call(Object target, String name, Object... arguments) throws Exception {
        Method method = find(target.getClass(), name, arguments.length);
        if (method == null) {
            throw new NoSuchMethodException(target.getClass().getName() + "." + name);
        }
        return (T) method.invoke(target, arguments);
    }

    /** The field that has one of these names, or null. */
    static Field field(Object target, String... names) {
        for (Class<?> type : ancestry(target.getClass())) {
            for (Field field : type.getDeclaredFields()) {
                if (Arrays.asList(names).contains(field.getName())) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }

    private static Method find(Class<?> type, String name, int arguments) {
        List<Object> key = Arrays.<Object>asList(type, name, arguments);
        if (FOUND.containsKey(key)) {
            return FOUND.get(key);
        }
        for (Class<?> up : ancestry(type)) {
            for (Method method : up.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == arguments) {
                    try {
                        method.setAccessible(true);
                    } catch (RuntimeException closed) {
                        // A module hides this class, but exports an interface further up.
                        continue;
                    }
                    FOUND.put(key, method);
                    return method;
                }
            }
        }
        return null;
    }
}
