package dev.wavesmith.ir.bitcode;

import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Names;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.support.ResultTypes;
import java.util.ArrayList;
import java.util.List;

/** Reads the table of types. */
final class TypeRecords {
    private static final int COUNT = 1;
    private static final int VOID = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int LABEL = 5;
    private static final int OPAQUE_STRUCT = 6;
    private static final int INTEGER = 7;
    private static final int TYPED_POINTER = 8;
    private static final int HALF = 10;
    private static final int ARRAY = 11;
    private static final int VECTOR = 12;
    private static final int X86_FP80 = 13;
    private static final int FP128 = 14;
    private static final int PPC_FP128 = 15;
    private static final int METADATA = 16;
    private static final int LITERAL_STRUCT = 18;
    private static final int NAME = 19;
    private static final int NAMED_STRUCT = 20;
    private static final int FUNCTION = 21;
    private static final int TOKEN = 22;
    private static final int BFLOAT = 23;
    private static final int POINTER = 25;
    private static final int TARGET = 26;

    static final int ADDRESS_SPACES = 1 << 24;

    final TypeTable table;
    private final Bitstream in;
    private final List<IrType> types = new ArrayList<>();
    private String pendingName = "";

    TypeRecords(Bitstream in, TypeTable table) {
        this.in = in;
        this.table = table;
    }

    void readBlock() {
        in.enterBlock();
        while (in.nextRecord()) {
            if (in.code == NAME) {
                pendingName = in.restAsText();
            } else if (in.code != COUNT) {
                IrType type = definition();
                String excess = type.exceededLimit();
                if (excess != null) {
                    throw in.malformed(excess);
                }
                types.add(type);
            }
        }
    }

    /** The type that the next field names. */
    IrType next() {
        return in.entryOf(types);
    }

    IrType nextFunctionType() {
        IrType type = next();
        if (!type.isFunction()) {
            throw in.malformed("expected a function type");
        }
        return type;
    }

    IrType nextSized() {
        IrType type = next();
        if (!type.isSized()) {
            throw in.malformed(ResultTypes.hasNoSize(type));
        }
        return type;
    }

    private IrType definition() {
        return switch (in.code) {
            case VOID -> IrType.VOID;
            case FLOAT -> IrType.FLOAT;
            case DOUBLE -> IrType.DOUBLE;
            case LABEL -> IrType.LABEL;
            case HALF -> IrType.HALF;
            case BFLOAT -> IrType.BFLOAT;
            case X86_FP80 -> IrType.X86_FP80;
            case FP128 -> IrType.FP128;
            case PPC_FP128 -> IrType.PPC_FP128;
            case METADATA -> IrType.METADATA;
            case TOKEN -> IrType.TOKEN;
            case INTEGER -> table.integer(positive(IrType.WIDEST_INTEGER));
            case POINTER, TYPED_POINTER -> pointer();
            case ARRAY -> array();
            case VECTOR -> vector();
            case LITERAL_STRUCT -> table.struct(in.field() != 0, members());
            case OPAQUE_STRUCT, NAMED_STRUCT -> namedStruct();
            case FUNCTION -> function();
            case TARGET -> target();
            default -> throw in.unsupported("the type with bitcode " + in.code);
        };
    }

    private int positive(int most) {
        int number = in.index(most + 1L);
        if (number == 0) {
            throw in.malformed("a type is empty");
        }
        return number;
    }

    private IrType pointer() {
        if (in.code == TYPED_POINTER) {
            in.field();
        }
        return table.pointer(in.index(ADDRESS_SPACES));
    }

    private IrType array() {
        long count = in.field() & Long.MAX_VALUE;
        return table.array(member(), count);
    }

    private IrType vector() {
        int count = positive(IrType.LONGEST_VECTOR);
        IrType element = next();
        if (in.optionalField() != 0 || !ResultTypes.isVectorElement(element)) {
            throw in.unsupported("a scalable vector, or a vector of anything but scalars,");
        }
        return table.vector(element, count);
    }

    private IrType member() {
        IrType type = next();
        if (!ResultTypes.isMember(type)) {
            throw in.malformed("an array or struct cannot hold '" + type + "'");
        }
        return type;
    }

    private IrType[] members() {
        IrType[] members = new IrType[in.fieldsLeft()];
        for (int i = 0; i < members.length; i++) {
            members[i] = member();
        }
        return members;
    }

    private IrType namedStruct() {
        IrType struct = table.newNamedStruct(pendingName.isEmpty() ? "anon" : pendingName);
        pendingName = "";
        if (in.code == NAMED_STRUCT) {
            boolean packed = in.field() != 0;
            struct.setBody(members(), packed);
        }
        return struct;
    }

    private IrType function() {
        boolean variadic = in.field() != 0;
        IrType result = next();
        IrType[] parameters = new IrType[in.fieldsLeft()];
        for (int i = 0; i < parameters.length; i++) {
            parameters[i] = next();
        }
        return table.function(result, variadic, parameters);
    }

    private IrType target() {
        StringBuilder spelling = new StringBuilder("target(").append(Names.quote(pendingName));
        pendingName = "";
        for (long typeCount = in.field(); in.fieldsLeft() > 0; typeCount--) {
            String parameter = typeCount > 0 ? next().toString() : Long.toString(in.field());
            in.charge(parameter.length());
            spelling.append(", ").append(parameter);
        }
        return table.target(spelling.append(')').toString());
    }
}
