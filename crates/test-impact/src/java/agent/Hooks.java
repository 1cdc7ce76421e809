package sbst;

import static sbst.Rewriter.call;
import static sbst.Rewriter.local;

import jacoco.asm.Opcodes;
import jacoco.asm.Type;
import jacoco.asm.tree.*;
import java.util.Arrays;
import java.util.List;

/**
 * Makes Surefire, JUnit and the JDK tell us what they do. A listener would have to be named in the
 * pom, and be on the tests' class path.
 */
final class Hooks implements Opcodes {
    static final Class<?>[] JDK = {java.io.File.class, java.io.FileInputStream.class,
            java.io.RandomAccessFile.class, java.nio.file.Files.class,
            java.nio.channels.FileChannel.class, java.nio.channels.AsynchronousFileChannel.class,
            java.util.ResourceBundle.class, ProcessBuilder.class, System.class};

    private static final String MOJO = "org/apache/maven/plugin/surefire/AbstractSurefireMojo";
    private static final String NOTIFIER = "org/junit/runner/notification/RunNotifier";
    private static final String BUILDER = "org/junit/runners/model/RunnerBuilder";
    private static final String PLATFORM =
            "org/junit/platform/launcher/core/ExecutionListenerAdapter";
    private static final List<String> LOOKS =
            Arrays.asList("exists", "isFile", "isDirectory", "length");

    static boolean wants(String name) {
        if (name.startsWith("java/")) {
            for (Class<?> type : JDK) {
                if (Type.getInternalName(type).equals(name)) {
                    return true;
                }
            }
            return false;
        }
        return name.endsWith("Runner")
                || Arrays.asList(MOJO, NOTIFIER, BUILDER, PLATFORM).contains(name);
    }

    static byte[] add(String name, byte[] bytes) {
        Rewriter type = new Rewriter(bytes);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() == 0) {
                continue;
            } else if (name.startsWith("java/")) {
                method.instructions.insert(
                        inJdk(name.substring(name.lastIndexOf('/') + 1), method));
            } else if (name.equals(MOJO) && method.name.equals("execute")) {
                inSurefire(method);
            } else {
                inJunit(name, method);
            }
        }
        return type.finish();
    }

    private static void inSurefire(MethodNode execute) {
        for (AbstractInsnNode step : execute.instructions.toArray()) {
            String type = step instanceof MethodInsnNode ? ((MethodInsnNode) step).desc : "";
            if (type.endsWith("/DefaultScanResult;")) {
                InsnList code = call("Build.scanned(OO)O", local(0));
                code.add(new TypeInsnNode(CHECKCAST, Type.getReturnType(type).getInternalName()));
                execute.instructions.insert(step, code);
                return;
            }
        }
        throw new IllegalStateException("it looks for tests in a way that is not known");
    }

    private static void inJunit(String owner, MethodNode method) {
        String name = method.name;
        if (owner.equals(PLATFORM) && name.startsWith("execution")) {
            AbstractInsnNode result = local(name.equals("executionFinished") ? 2 : 1);
            method.instructions.insert(
                    call("Junit5.on(OOO)V", new LdcInsnNode(name), local(1), result));
        } else if (owner.equals(NOTIFIER) && name.startsWith("fireTest")) {
            method.instructions.insert(call("Junit4.on(OO)V", new LdcInsnNode(name), local(1)));
        } else if (owner.equals(BUILDER) && name.equals("safeRunnerForClass")) {
            around(method, "build", 1);
        } else if (name.equals("run") && method.desc.equals("(L" + NOTIFIER + ";)V")) {
            around(method, "run", 0);
        }
    }

    private static void around(MethodNode method, String event, int subject) {
        method.instructions.insert(call("Junit4.on(OO)V", new LdcInsnNode(event), local(subject)));
        for (AbstractInsnNode end : Rewriter.returns(method)) {
            InsnList code =
                    call("Junit4.on(OO)V", new LdcInsnNode(event + " ends"), local(subject));
            method.instructions.insertBefore(end, code);
        }
    }

    private static InsnList inJdk(String owner, MethodNode method) {
        String name = method.name;
        boolean isPublic = (method.access & ACC_PUBLIC) != 0;
        boolean isStatic = (method.access & ACC_STATIC) != 0;
        if (name.equals("<init>") && !owner.equals("File")
                && method.desc.startsWith("(Ljava/io/File;")) {
            return call("Reads.opened(O)V", local(1));
        } else if (owner.equals("File") && LOOKS.contains(name)) {
            return call("Reads.lookedAt(O)V", local(0));
        } else if (owner.equals("File") && name.startsWith("list") && !isStatic) {
            return call("Reads.listed(O)V", local(0));
        } else if (isPublic && isStatic && method.desc.startsWith("(Ljava/nio/file/Path;")) {
            boolean writes = name.startsWith("create") || name.startsWith("write")
                    || name.startsWith("delete");
            String target =
                    name.equals("newDirectoryStream") ? "Reads.listed(O)V" : "Reads.opened(O)V";
            return writes ? new InsnList() : call(target, local(0));
        } else if (owner.equals("ProcessBuilder") && name.startsWith("start")) {
            return call("Reads.startedProgram()V");
        } else if (owner.equals("ResourceBundle") && name.equals("getBundle")) {
            return call("Reads.askedForBundle(O)V", local(0));
        } else if (name.equals("getenv") && !method.desc.startsWith("()")) {
            return call("Reads.askedForVariable(O)V", local(0));
        }
        return new InsnList();
    }
}
