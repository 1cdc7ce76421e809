package sbst;

import jacoco.asm.*;
import jacoco.asm.tree.*;
import java.util.ArrayList;
import java.util.List;

/** A class whose methods can be given calls to us. No call branches, so stack maps stay valid. */
final class Rewriter extends ClassVisitor implements Opcodes {
    final List<MethodNode> methods = new ArrayList<>();
    String name;
    String source;
    int access;

    private final byte[] original;

    Rewriter(byte[] bytes) {
        super(ASM9);
        original = bytes;
        // ASM refuses versions that it does not know, though it can copy their code.
        ClassReader reader = new ClassReader(withVersion(bytes, Math.min(version(bytes), V11)));
        cv = new ClassWriter(reader, 0);
        reader.accept(this, 0);
    }

    static int version(byte[] bytes) {
        return bytes[7] & 0xff;
    }

    static byte[] withVersion(byte[] bytes, int version) {
        byte[] copy = bytes.clone();
        copy[7] = (byte) version;
        return copy;
    }

    @Override
    public void visit(
            int version, int access, String name, String generic, String up, String[] faces) {
        this.name = name;
        this.access = access;
        super.visit(version, access, name, generic, up, faces);
    }

    @Override
    public void visitSource(String source, String debug) {
        this.source = source;
        super.visitSource(source, debug);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String type, String generic, String[] thrown) {
        methods.add(new MethodNode(api, access, name, type, generic, thrown));
        return methods.get(methods.size() - 1);
    }

    byte[] finish() {
        for (MethodNode method : methods) {
            method.maxStack += 3;
            method.accept(cv);
        }
        return withVersion(((ClassWriter) cv).toByteArray(), version(original));
    }

    /** Calls `Class.method(types)`, spelled so, after the instructions that push its arguments. */
    static InsnList call(String target, AbstractInsnNode... arguments) {
        InsnList code = new InsnList();
        for (AbstractInsnNode argument : arguments) {
            code.add(argument);
        }
        int dot = target.indexOf('.');
        int types = target.indexOf('(');
        String owner = "sbst/" + target.substring(0, dot);
        String type = target.substring(types).replace("O", "Ljava/lang/Object;");
        code.add(new MethodInsnNode(
                INVOKESTATIC, owner, target.substring(dot + 1, types), type, false));
        return code;
    }

    static AbstractInsnNode local(int place) {
        return new VarInsnNode(ALOAD, place);
    }

    static List<AbstractInsnNode> returns(MethodNode method) {
        List<AbstractInsnNode> returns = new ArrayList<>();
        for (AbstractInsnNode step : method.instructions.toArray()) {
            if (step.getOpcode() >= IRETURN && step.getOpcode() <= RETURN) {
                returns.add(step);
            }
        }
        return returns;
    }
}
