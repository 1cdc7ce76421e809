package sbst;

import static sbst.Rewriter.call;
import static sbst.Rewriter.local;

import jacoco.asm.MethodVisitor;
import jacoco.asm.Opcodes;
import jacoco.asm.tree.*;
import jacoco.core.instr.Instrumenter;
import jacoco.core.runtime.IExecutionDataAccessorGenerator;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Marks the entry of each of the project's methods. JaCoCo's own probes come only after code has
 * run, so they miss a method that throws early. They serve as branches.
 */
final class Probes implements Opcodes, IExecutionDataAccessorGenerator {
    private static final boolean WANTS_BRANCHES = new File(Agent.folder, "branches").exists();

    static byte[] add(byte[] bytes, File file) {
        if (WANTS_BRANCHES) {
            bytes = withJacoco(bytes, file);
        }
        Rewriter type = new Rewriter(bytes);
        if ((type.access & ACC_SYNTHETIC) != 0) {
            return bytes;
        }
        int owner = Marks.define(Json.variant("class", type.name, type.source, file.getPath()));
        Map<MethodNode, Set<String>> keepers = Keepers.in(type);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0 && !method.name.startsWith("$jacoco")) {
                mark(method, owner, keepers);
            }
        }
        return type.finish();
    }

    private static byte[] withJacoco(byte[] bytes, File file) {
        int version = Rewriter.version(bytes);
        byte[] known = Rewriter.withVersion(bytes, Math.min(version, V11));
        try {
            byte[] probed = new Instrumenter(new Probes()).instrument(known, file.getPath());
            return Rewriter.withVersion(probed, version);
        } catch (IOException refused) {
            // The project's own JaCoCo has put the probes in, or ours is too old for this class.
            return bytes;
        }
    }

    private static void mark(MethodNode method, int owner, Map<MethodNode, Set<String>> keepers) {
        Set<Integer> lines = new TreeSet<>();
        for (AbstractInsnNode step : method.instructions.toArray()) {
            if (step instanceof LineNumberNode) {
                lines.add(((LineNumberNode) step).line);
            }
        }
        boolean isStatic = (method.access & ACC_STATIC) != 0;
        Set<String> writes = keepers.get(method);
        Integer id = Marks.number(Json.object("method",
                Json.object("class", owner, "name", method.name, "is_static", isStatic, "lines",
                        lines, "reads", Keepers.reads(method), "writes",
                        writes == null ? new TreeSet<String>() : writes)));
        if (WANTS_BRANCHES) {
            markBranches(method, id);
        }
        method.instructions.insert(call("Marks.hit(I)V", new LdcInsnNode(id)));

        if (method.name.equals("<clinit>") || writes != null && Keepers.hasStatic(writes)) {
            method.instructions.insert(call("Marks.enter(I)V", new LdcInsnNode(id)));
            for (AbstractInsnNode end : Rewriter.returns(method)) {
                method.instructions.insertBefore(end, call("Marks.leave(I)V", new LdcInsnNode(id)));
            }
        } else if (writes != null) {
            method.instructions.insert(withObject("Marks.enter(OII)V", owner, id));
            for (AbstractInsnNode end : Rewriter.returns(method)) {
                method.instructions.insertBefore(end, withObject("Marks.leave(OII)V", owner, id));
            }
        } else if (method.name.equals("<init>") && !keepers.isEmpty()) {
            for (AbstractInsnNode end : Rewriter.returns(method)) {
                method.instructions.insertBefore(
                        end, call("Marks.made(OI)V", local(0), new LdcInsnNode(owner)));
            }
        }
    }

    private static InsnList withObject(String target, int owner, int id) {
        return call(target, local(0), new LdcInsnNode(owner), new LdcInsnNode(id));
    }

    /** JaCoCo first stores its array in a variable, and each probe is `array[number] = true`. */
    private static void markBranches(MethodNode method, int id) {
        AbstractInsnNode[] steps = method.instructions.toArray();
        int array = -1;
        int count = 0;
        for (int at = 0; at < steps.length; at++) {
            if (array < 0 && steps[at].getOpcode() == ASTORE) {
                array = ((VarInsnNode) steps[at]).var;
            } else if (steps[at].getOpcode() == ALOAD && ((VarInsnNode) steps[at]).var == array
                    && at + 3 < steps.length && steps[at + 3].getOpcode() == BASTORE) {
                int branch = Marks.number(Json.variant("branch", id, count++));
                method.instructions.insertBefore(
                        steps[at], call("Marks.hit(I)V", new LdcInsnNode(branch)));
            }
        }
    }

    /** Gives JaCoCo's probes an array that nobody reads. */
    @Override
    public int generateDataAccessor(long id, String name, int probes, MethodVisitor code) {
        code.visitLdcInsn(probes);
        code.visitIntInsn(NEWARRAY, T_BOOLEAN);
        return 1;
    }
}
