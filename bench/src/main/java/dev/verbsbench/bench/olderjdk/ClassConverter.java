package dev.verbsbench.bench.olderjdk;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Rewrites one class for JDK 17. Only names change, and the kind of a call; no instruction is added or removed. */
final class ClassConverter extends ClassVisitor {
    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final String FOREIGN = "java/lang/foreign/";
    private static final String PACKAGE = ClassConverter.class.getPackageName().replace('.', '/') + "/";
    private static final String SEGMENT = Type.getInternalName(StandInSegment.class);
    private static final String LOOKUP = Type.getInternalName(StandInLookup.class);

    /** The name and descriptor of each. */
    private static final Set<String> NEWER_METHODS = Stream.of(NewerMethods.class.getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(method -> method.getName() + Type.getMethodDescriptor(method))
            .collect(Collectors.toSet());

    private static final Remapper TYPES = new Remapper(Opcodes.ASM9) {
        @Override
        public String map(String name) {
            Class<?> standIn =
                    name.startsWith(FOREIGN) ? foreignType(name.substring(FOREIGN.length())) : otherType(name);
            return standIn == null ? name : Type.getInternalName(standIn);
        }
    };

    private ClassConverter(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    static boolean isTooNew(byte[] code) {
        return ByteBuffer.wrap(code).getShort(MAJOR_VERSION_OFFSET) > Opcodes.V17;
    }

    static byte[] convert(byte[] code) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(code).accept(new ClassRemapper(new ClassConverter(writer), TYPES), 0);
        return writer.toByteArray();
    }

    private static @Nullable Class<?> foreignType(String name) {
        return switch (name) {
            case "MemorySegment" -> StandInSegment.class;
            case "Arena", "SegmentAllocator" -> StandInArena.class;
            case "SymbolLookup" -> StandInLookup.class;
            case "Linker" -> StandInLinker.class;
            case "Linker$Option" -> StandInLinker.Option.class;
            case "FunctionDescriptor" -> StandInLinker.Descriptor.class;
            case "MemoryLayout$PathElement" -> StandInLayout.PathElement.class;
            default -> name.contains("Layout") ? StandInLayout.class : null;
        };
    }

    private static @Nullable Class<?> otherType(String name) {
        return switch (name) {
            case "java/lang/MatchException" -> IllegalStateException.class;
            case "java/lang/Thread$Builder$OfPlatform" -> NewerMethods.ThreadBuilder.class;
            default -> null;
        };
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        super.visit(Opcodes.V17, access, name, signature, parent, interfaces);
    }

    /** An entry for a nested type of the JDK would now misdescribe its stand-in. */
    @Override
    public void visitInnerClass(String name, String outer, String simpleName, int access) {
        if (!name.startsWith(PACKAGE)) {
            super.visitInnerClass(name, outer, simpleName, access);
        }
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, thrown)) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String method, String type, boolean isInterface) {
                int kind = switch (opcode) {
                    case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
                    case Opcodes.INVOKEINTERFACE -> Opcodes.H_INVOKEINTERFACE;
                    case Opcodes.INVOKEVIRTUAL -> Opcodes.H_INVOKEVIRTUAL;
                    default -> Opcodes.H_INVOKESPECIAL;
                };
                Handle call = redirect(new Handle(kind, owner, method, type, isInterface));
                int instruction = switch (call.getTag()) {
                    case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
                    case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
                    default -> opcode;
                };
                super.visitMethodInsn(instruction, call.getOwner(), call.getName(), call.getDesc(), call.isInterface());
            }

            @Override
            public void visitInvokeDynamicInsn(String method, String type, Handle bootstrap, Object... arguments) {
                Object[] redirected = Stream.of(arguments)
                        .map(argument -> argument instanceof Handle reference ? redirect(reference) : argument)
                        .toArray();
                super.visitInvokeDynamicInsn(method, type, bootstrap, redirected);
            }
        };
    }

    /** Takes a call or a method reference whose types have been replaced already. */
    private static Handle redirect(Handle call) {
        String owner = call.getOwner();
        String name = call.getName();
        String type = call.getDesc();
        boolean isStatic = call.getTag() == Opcodes.H_INVOKESTATIC;
        String withReceiver = isStatic ? type : "(L" + owner + ";" + type.substring(1);
        if (owner.startsWith("java/") && NEWER_METHODS.contains(name + withReceiver)) {
            return new Handle(
                    Opcodes.H_INVOKESTATIC, Type.getInternalName(NewerMethods.class), name, withReceiver, false);
        }
        if (!owner.startsWith(PACKAGE) || owner.equals(LOOKUP) || !call.isInterface()) {
            return call;
        }
        // The JDK's interface has become a class. With one type for all layouts, overloads may differ in result alone.
        boolean byResult =
                owner.equals(SEGMENT) && Set.of("get", "getAtIndex", "toArray").contains(name);
        return new Handle(
                isStatic ? Opcodes.H_INVOKESTATIC : Opcodes.H_INVOKEVIRTUAL,
                owner,
                byResult ? name + suffix(Type.getReturnType(type)) : name,
                type,
                false);
    }

    private static String suffix(Type result) {
        Type element = result.getSort() == Type.ARRAY ? result.getElementType() : result;
        String name = element.getSort() == Type.OBJECT ? "address" : element.getClassName();
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }
}
