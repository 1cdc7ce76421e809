package sbst;

import jacoco.asm.Opcodes;
import jacoco.asm.tree.*;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the methods that leave results in fields, so that a later test uses work which it never
 * does. A field is known by its name and type, since code may name it through any subclass.
 */
final class Keepers implements Opcodes {
    private static final String STATIC = "static ";
    private static final List<String> STORING = Arrays.asList(
            "add", "compareAndSet", "compute", "merge", "offer", "push", "put", "set", "update");
    private static final List<String> CACHES = Arrays.asList("cache", "memo", "lazy", "supplier");

    /** Each keeper with the fields that it fills. */
    static Map<MethodNode, Set<String>> in(Rewriter type) {
        Map<String, Set<String>> direct = new HashMap<>();
        for (MethodNode method : type.methods) {
            direct.put(method.name + method.desc, writes(method));
        }
        Map<MethodNode, Set<String>> keepers = new HashMap<>();
        for (MethodNode method : type.methods) {
            Set<String> fields = new TreeSet<>(direct.get(method.name + method.desc));
            // One method often works out what a helper of its class stores.
            for (AbstractInsnNode step : method.instructions.toArray()) {
                MethodInsnNode callee =
                        step instanceof MethodInsnNode ? (MethodInsnNode) step : null;
                if (callee != null && callee.owner.equals(type.name)
                        && !callee.desc.startsWith("()")) {
                    Set<String> theirs = direct.get(callee.name + callee.desc);
                    fields.addAll(theirs == null ? fields : theirs);
                }
            }
            boolean hasObject = (method.access & ACC_STATIC) == 0 && !method.name.equals("<init>");
            if (hasStatic(fields) || hasObject && !fields.isEmpty()) {
                keepers.put(method, fields);
            }
        }
        return keepers;
    }

    static boolean hasStatic(Set<String> fields) {
        for (String field : fields) {
            if (field.startsWith(STATIC)) {
                return true;
            }
        }
        return false;
    }

    static Set<String> reads(MethodNode method) {
        return fields(method, GETSTATIC, GETFIELD);
    }

    private static Set<String> writes(MethodNode method) {
        Set<String> reads = reads(method);
        Set<String> writes = new TreeSet<>();
        for (String field : fields(method, PUTSTATIC, PUTFIELD)) {
            if (field.startsWith(STATIC) || reads.contains(field)) {
                writes.add(field);
            }
        }
        boolean fillsContainer = false;
        boolean fillsArray = false;
        for (AbstractInsnNode step : method.instructions.toArray()) {
            fillsArray |= step.getOpcode() == AASTORE;
            if (step instanceof MethodInsnNode && isContainer(((MethodInsnNode) step).owner)) {
                fillsContainer |= hasAny(((MethodInsnNode) step).name, STORING);
            }
        }
        for (String field : reads) {
            if (fillsContainer && isContainer(field) || fillsArray && field.contains(" [L")
                    || hasAny(field.toLowerCase(Locale.ROOT), CACHES)) {
                writes.add(field);
            }
        }
        return writes;
    }

    private static boolean isContainer(String type) {
        return type.contains("java/util/") || type.contains("ThreadLocal");
    }

    private static boolean hasAny(String text, List<String> words) {
        for (String word : words) {
            if (text.contains(word)) {
                return true;
            }
        }
        return false;
    }

    private static Set<String> fields(MethodNode method, int ofClass, int ofObject) {
        Set<String> fields = new TreeSet<>();
        for (AbstractInsnNode step : method.instructions.toArray()) {
            if (step.getOpcode() == ofClass || step.getOpcode() == ofObject) {
                FieldInsnNode field = (FieldInsnNode) step;
                if (!field.name.startsWith("$") && !field.owner.startsWith("java/")) {
                    fields.add((step.getOpcode() == ofClass ? STATIC : "") + field.name + " "
                            + field.desc);
                }
            }
        }
        return fields;
    }
}
