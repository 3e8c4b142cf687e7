package dev.wavesmith.ir.bitcode;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Linkage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a module in the bitcode of LLVM 15 to 22. The bodies of functions are read on demand. */
public final class BitcodeReader {
    static final int CONSTANTS_BLOCK = 11;
    static final int NAMES_BLOCK = 14;
    static final int METADATA_BLOCK = 15;
    static final int ATTACHMENTS_BLOCK = 16;
    /** An argument or a block takes about as much memory as this many elements of an array. */
    static final int OBJECT_COST = 16;

    private static final int BLOCK_INFO_BLOCK = 0;
    private static final int MODULE_BLOCK = 8;
    private static final int ATTRIBUTE_LISTS_BLOCK = 9;
    private static final int ATTRIBUTE_GROUPS_BLOCK = 10;
    private static final int FUNCTION_BLOCK = 12;
    private static final int TYPES_BLOCK = 17;
    private static final int BUNDLE_TAGS_BLOCK = 21;
    private static final int METADATA_KINDS_BLOCK = 22;
    private static final int STRING_TABLE_BLOCK = 23;
    private static final int SYNC_SCOPES_BLOCK = 26;

    private static final int VERSION = 1;
    private static final int TRIPLE = 2;
    private static final int DATA_LAYOUT = 3;
    private static final int ASSEMBLY = 4;
    private static final int SECTION_NAME = 5;
    private static final int VARIABLE = 7;
    private static final int FUNCTION = 8;
    private static final int COMDAT = 12;
    private static final int ALIAS = 14;
    private static final int INDIRECT_FUNCTION = 15;
    private static final int SOURCE_FILE_NAME = 16;

    private static final int MAGIC = 0xDEC04342;
    private static final int WRAPPER_MAGIC = 0x0B17C0DE;
    private static final int WRAPPER_SIZE = 20;
    private static final List<GlobalValue.Visibility> VISIBILITIES = List.of(GlobalValue.Visibility.values());

    /** A variable's initializer or an alias's target, which the constants after it define. */
    private record Contents(GlobalValue global, long value) {}

    final Bitstream in;
    final TypeRecords types;
    final AttributeRecords attributes;
    final ValueList values;
    final ConstantRecords constants;
    final MetadataRecords metadata;
    final List<String> bundleTags = new ArrayList<>();
    final List<String> syncScopes = new ArrayList<>();

    private final IrModule module;
    private final List<String> sections = new ArrayList<>();
    private final List<String> comdats = new ArrayList<>();
    private final List<Contents> contents = new ArrayList<>();
    private final ArrayDeque<IrFunction> awaitingBodies = new ArrayDeque<>();
    /** The position of each body that has not been read. */
    private final Map<IrFunction, Long> bodies = new HashMap<>();

    private int stringsStart;
    private int stringsLength;
    private int unnamedGlobals;

    /** Reads all of the module's source but the bodies of its functions. */
    public BitcodeReader(IrModule module) {
        this.module = module;
        in = open(module.source());
        types = new TypeRecords(in, module.types());
        attributes = new AttributeRecords(in, types);
        values = new ValueList(in);
        constants = new ConstantRecords(in, types, values);
        metadata = new MetadataRecords(in, module, types, values);
        in.position = findModule();
        in.code = MODULE_BLOCK;
        readModule();
    }

    public static boolean isBitcode(Source source) {
        return source.bytes().length >= 4 && (word(source, 0) == MAGIC || word(source, 0) == WRAPPER_MAGIC);
    }

    private static int word(Source source, int at) {
        byte[] bytes = source.bytes();
        return bytes[at] & 0xFF | (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF) << 16 | bytes[at + 3] << 24;
    }

    private static Bitstream open(Source source) {
        int length = source.bytes().length;
        if (word(source, 0) == MAGIC) {
            return new Bitstream(source, 4, length);
        }
        int start = length < WRAPPER_SIZE ? -1 : word(source, 8);
        int size = length < WRAPPER_SIZE ? -1 : word(source, 12);
        if (start < 0 || start % 4 != 0 || size < 4 || size > length - start || word(source, start) != MAGIC) {
            throw source.error(-1, "malformed bitcode: its wrapper points to no bitcode");
        }
        return new Bitstream(source, start + 4, start + size);
    }

    public boolean hasUnreadBody(IrFunction function) {
        return bodies.containsKey(function);
    }

    /** Reads a function's body, if it has one that is not read yet. */
    public void readBody(IrFunction function) {
        Long position = bodies.remove(function);
        if (position != null) {
            in.position = position;
            in.code = FUNCTION_BLOCK;
            new FunctionRecords(this, function).readBlock();
        }
    }

    /** Returns the position of the module, having read the names that are stored after it. */
    private long findModule() {
        long found = -1;
        while (in.bitsLeft() > 64 && in.next() == Bitstream.Entry.BLOCK) {
            if (in.code == STRING_TABLE_BLOCK && found >= 0) {
                in.enterBlock();
                while (in.nextRecord()) {
                    stringsStart = in.blobStart;
                    stringsLength = in.blobLength;
                }
                return found;
            }
            if (in.code == MODULE_BLOCK) {
                if (found >= 0) {
                    throw in.unsupported("a bitcode file with several modules");
                }
                found = in.position;
            }
            in.skipBlock();
        }
        throw in.malformed(found < 0 ? "there is no module" : "there is no string table, as in LLVM 4 and older");
    }

    private void readModule() {
        in.enterBlock();
        for (Bitstream.Entry entry = in.next(); entry != Bitstream.Entry.END; entry = in.next()) {
            if (entry == Bitstream.Entry.BLOCK) {
                innerBlock();
            } else {
                record();
            }
        }
        for (Contents pending : contents) {
            if (pending.global instanceof GlobalVariable variable) {
                variable.setInitializer(values.constant(pending.value, variable.valueType()));
            } else {
                ((GlobalAlias) pending.global).setAliasee(values.constant(pending.value, pending.global.type()));
            }
        }
        values.requireAllDefined();
        if (!awaitingBodies.isEmpty()) {
            throw in.malformed("the body of '" + awaitingBodies.element().name() + "' is missing");
        }
    }

    private void innerBlock() {
        switch (in.code) {
            case BLOCK_INFO_BLOCK -> in.readBlockInfo();
            case TYPES_BLOCK -> types.readBlock();
            case ATTRIBUTE_GROUPS_BLOCK -> attributes.readGroups();
            case ATTRIBUTE_LISTS_BLOCK -> attributes.readLists();
            case CONSTANTS_BLOCK -> constants.readBlock();
            case METADATA_BLOCK, METADATA_KINDS_BLOCK -> metadata.readBlock();
            case BUNDLE_TAGS_BLOCK -> readStrings(bundleTags);
            case SYNC_SCOPES_BLOCK -> readStrings(syncScopes);
            case FUNCTION_BLOCK -> {
                if (awaitingBodies.isEmpty()) {
                    throw in.malformed("a body belongs to no function");
                }
                bodies.put(awaitingBodies.remove(), in.position);
                in.skipBlock();
            }
            default -> in.skipBlock();
        }
    }

    private void readStrings(List<String> list) {
        in.enterBlock();
        while (in.nextRecord()) {
            list.add(in.restAsText());
        }
    }

    private void record() {
        switch (in.code) {
            case VERSION -> {
                if (in.field() != 2) {
                    throw in.unsupported("this version of bitcode");
                }
            }
            case TRIPLE -> module.setTriple(in.restAsText());
            case DATA_LAYOUT -> module.setDataLayout(in.restAsText());
            case ASSEMBLY -> module.setAssembly(in.restAsText());
            case SOURCE_FILE_NAME -> module.setSourceFileName(in.restAsText());
            case SECTION_NAME -> sections.add(in.restAsText());
            case COMDAT -> comdats.add(name());
            case VARIABLE -> values.add(module.add(variable()));
            case FUNCTION -> values.add(module.add(function()));
            case ALIAS -> values.add(module.add(alias()));
            case INDIRECT_FUNCTION -> throw in.unsupported("ifunc");
            default -> {}
        }
    }

    private String name() {
        int start = in.index(stringsLength + 1L);
        int length = in.index(stringsLength - start + 1L);
        in.charge(length);
        return length == 0
                ? "__unnamed_" + ++unnamedGlobals
                : new String(module.source().bytes(), stringsStart + start, length, StandardCharsets.ISO_8859_1);
    }

    private GlobalVariable variable() {
        String name = name();
        IrType type = types.next();
        int packed = in.index(4L * TypeRecords.ADDRESS_SPACES);
        GlobalVariable variable = new GlobalVariable(name, module.types().pointer(packed >> 2), type);
        variable.setConstant((packed & 1) != 0);
        long initializer = in.field();
        if (initializer != 0) {
            contents.add(new Contents(variable, initializer - 1));
        }
        variable.setLinkage(linkage());
        variable.setAlignment(in.alignment());
        variable.setSection(optionalName(sections));
        if (in.fieldsLeft() > 0) {
            variable.setVisibility(in.entryOf(VISIBILITIES));
            variable.setThreadLocal(in.optionalField() != 0);
            variable.setUnnamedAddress(unnamedAddress());
            variable.setExternallyInitialized(in.optionalField() != 0);
            skipFields(1);
            variable.setComdat(optionalName(comdats));
            variable.setAttributes(attributes.next().function());
            variable.setDsoLocal(in.optionalField() != 0);
        }
        return variable;
    }

    private IrFunction function() {
        String name = name();
        IrType type = types.nextFunctionType();
        in.charge((long) OBJECT_COST * type.parameterCount());
        CallingConvention convention = convention(in.field());
        boolean isDefined = in.field() == 0;
        Linkage linkage = linkage();
        AttributeList attributeList = attributes.next();
        long alignment = in.alignment();
        String section = optionalName(sections);
        GlobalValue.Visibility visibility = in.entryOf(VISIBILITIES);
        skipFields(1);
        GlobalValue.UnnamedAddress unnamedAddress = unnamedAddress();
        boolean hasData = in.optionalField() != 0;
        skipFields(1);
        String comdat = optionalName(comdats);
        if (in.optionalField() != 0 || hasData) {
            throw in.unsupported("the prefix or prologue data of '" + name + "'");
        }
        skipFields(1);
        boolean dsoLocal = in.optionalField() != 0;
        IrFunction function =
                new IrFunction(module, name, type, in.fieldsLeft() > 0 ? in.index(TypeRecords.ADDRESS_SPACES) : 0);
        function.setConvention(convention);
        function.setLinkage(linkage);
        function.setAttributeList(attributeList);
        function.setAlignment(alignment);
        function.setSection(section);
        function.setVisibility(visibility);
        function.setUnnamedAddress(unnamedAddress);
        function.setComdat(comdat);
        function.setDsoLocal(dsoLocal);
        if (isDefined) {
            awaitingBodies.add(function);
        }
        return function;
    }

    private GlobalAlias alias() {
        String name = name();
        IrType type = types.next();
        GlobalAlias alias = new GlobalAlias(name, module.types().pointer(in.index(TypeRecords.ADDRESS_SPACES)), type);
        contents.add(new Contents(alias, in.field()));
        alias.setLinkage(linkage());
        alias.setVisibility(in.entryOf(VISIBILITIES));
        skipFields(2);
        alias.setUnnamedAddress(unnamedAddress());
        alias.setDsoLocal(in.optionalField() != 0);
        return alias;
    }

    /** Skips what has no meaning on AMDGPU: collectors, DLL storage, personalities. */
    private void skipFields(int count) {
        for (int i = 0; i < count; i++) {
            in.optionalField();
        }
    }

    private @Nullable String optionalName(List<String> names) {
        String name = in.optionalEntryOf(names, "");
        return name.isEmpty() ? null : name;
    }

    private Linkage linkage() {
        return switch ((int) in.field()) {
            case 0 -> Linkage.EXTERNAL;
            case 2 -> Linkage.APPENDING;
            case 3 -> Linkage.INTERNAL;
            case 7 -> Linkage.EXTERN_WEAK;
            case 8 -> Linkage.COMMON;
            case 9 -> Linkage.PRIVATE;
            case 12 -> Linkage.AVAILABLE_EXTERNALLY;
            case 16 -> Linkage.WEAK;
            case 17 -> Linkage.WEAK_ODR;
            case 18 -> Linkage.LINKONCE;
            case 19 -> Linkage.LINKONCE_ODR;
            default -> throw in.malformed("unknown linkage");
        };
    }

    private GlobalValue.UnnamedAddress unnamedAddress() {
        return switch ((int) in.optionalField()) {
            case 1 -> GlobalValue.UnnamedAddress.GLOBAL;
            case 2 -> GlobalValue.UnnamedAddress.LOCAL;
            default -> GlobalValue.UnnamedAddress.NONE;
        };
    }

    CallingConvention convention(long number) {
        CallingConvention convention = CallingConvention.ofNumber(number);
        if (convention == null) {
            throw in.unsupported("calling convention " + number);
        }
        return convention;
    }

    /** The space of an alloca that states none, which the module's data layout gives. */
    int allocaSpace() {
        return module.dataLayout().contains("A5") ? AddressSpace.PRIVATE : AddressSpace.FLAT;
    }
}
