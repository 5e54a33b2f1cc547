package dev.verbsbench.bench.olderjdk;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Resolves what converted classes refer to against JDK 17's API, which javac keeps in ct.sym for --release. */
final class Jdk17Linker {
    private static final String GENERATED = "dev/verbsbench/bindings/generated/";

    private final Map<String, byte[]> code = new HashMap<>();
    private final Map<String, ClassNode> parsed = new HashMap<>();
    private final Set<MethodNode> checked = new HashSet<>();
    private final Set<String> missing = new TreeSet<>();

    Jdk17Linker(Map<String, byte[]> converted) throws IOException {
        code.putAll(converted);
        try (FileSystem zip = FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib", "ct.sym"));
                Stream<Path> files = Files.walk(zip.getPath("/"))) {
            // A path is RELEASES/MODULE/CLASS.sig, with a digit of base 36 for each release.
            for (Path file : files.toList()) {
                if (file.toString().matches("/\\w*H\\w*/[^/]+/.+/.+\\.sig")) {
                    String name = file.subpath(2, file.getNameCount()).toString();
                    code.put(name.replace(".sig", ""), Files.readAllBytes(file));
                }
            }
        }
    }

    /** What would not link in these classes, and in the generated methods that they call. */
    Set<String> missingIn(Stream<String> classes) {
        classes.map(this::node).forEach(type -> {
            parents(type).forEach(parent -> checkType(type.name, Type.getObjectType(parent)));
            type.fields.forEach(field -> checkType(type.name + "." + field.name, Type.getType(field.desc)));
            type.methods.forEach(method -> check(type, method));
        });
        return missing;
    }

    private void check(ClassNode type, MethodNode method) {
        if (!checked.add(method)) {
            return;
        }
        String place = type.name + "." + method.name;
        checkType(place, Type.getType(method.desc));
        method.tryCatchBlocks.stream()
                .filter(block -> block.type != null)
                .forEach(block -> checkType(place, Type.getObjectType(block.type)));
        for (AbstractInsnNode instruction : method.instructions) {
            switch (instruction) {
                case MethodInsnNode call -> checkMember(place, call.owner, call.name, call.desc);
                case FieldInsnNode field -> checkMember(place, field.owner, field.name, field.desc);
                case TypeInsnNode use -> checkType(place, Type.getObjectType(use.desc));
                case LdcInsnNode constant -> checkConstant(place, constant.cst);
                case InvokeDynamicInsnNode site -> {
                    checkConstant(place, site.bsm);
                    checkType(place, Type.getType(site.desc));
                    Stream.of(site.bsmArgs).forEach(argument -> checkConstant(place, argument));
                }
                default -> {}
            }
        }
    }

    private void checkConstant(String place, Object constant) {
        if (constant instanceof Handle handle) {
            checkMember(place, handle.getOwner(), handle.getName(), handle.getDesc());
        } else if (constant instanceof Type type) {
            checkType(place, type);
        }
    }

    private void checkType(String place, Type type) {
        if (type.getSort() == Type.METHOD) {
            checkType(place, type.getReturnType());
            Stream.of(type.getArgumentTypes()).forEach(argument -> checkType(place, argument));
        } else if (type.getSort() == Type.ARRAY) {
            checkType(place, type.getElementType());
        } else if (type.getSort() == Type.OBJECT
                && type.getInternalName().startsWith("java")
                && !code.containsKey(type.getInternalName())) {
            missing.add(place + " uses " + type.getInternalName());
        }
    }

    private void checkMember(String place, String owner, String name, String descriptor) {
        boolean takesAnyTypes = (owner.equals("java/lang/invoke/MethodHandle") && name.matches("invoke(Exact)?"))
                || (owner.equals("java/lang/invoke/VarHandle") && !descriptor.contains("StandIn"));
        boolean ofLibrary = !code.containsKey(owner) && !owner.startsWith("java");
        if (!takesAnyTypes && !ofLibrary && !has(owner, name, descriptor)) {
            missing.add(place + " uses " + owner + "." + name + descriptor);
        }
        if (owner.startsWith(GENERATED)) {
            ClassNode type = node(owner);
            method(type, "<clinit>", "()V").ifPresent(initializer -> check(type, initializer));
            method(type, name, descriptor).ifPresent(called -> check(type, called));
        }
    }

    /** A library's class is taken to have whatever javac found in it. */
    private boolean has(String owner, String name, String descriptor) {
        if (!code.containsKey(owner)) {
            return !owner.startsWith("java");
        }
        ClassNode type = node(owner);
        return method(type, name, descriptor).isPresent()
                || type.fields.stream().anyMatch(field -> field.name.equals(name) && field.desc.equals(descriptor))
                || (!name.equals("<init>") && parents(type).stream().anyMatch(parent -> has(parent, name, descriptor)));
    }

    private static Optional<MethodNode> method(ClassNode type, String name, String descriptor) {
        return type.methods.stream()
                .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
                .findFirst();
    }

    private static List<String> parents(ClassNode type) {
        List<String> parents = new ArrayList<>(type.interfaces);
        Optional.ofNullable(type.superName).ifPresent(parents::add);
        return parents;
    }

    private ClassNode node(String name) {
        return parsed.computeIfAbsent(name, _ -> {
            ClassNode type = new ClassNode();
            new ClassReader(code.get(name)).accept(type, ClassReader.SKIP_DEBUG);
            return type;
        });
    }
}
