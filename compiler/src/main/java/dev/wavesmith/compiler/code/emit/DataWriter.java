package dev.wavesmith.compiler.code.emit;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.Operator;
import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.Symbol;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.abi.LdsLayout;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.BytesConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.GlobalValue;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.Names;
import dev.wavesmith.ir.UndefConstant;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Writes global variables and aliases. */
final class DataWriter {
    private static final long LARGEST_VARIABLE = 1L << 30;

    private final Emitter out;
    private final Symbols symbols;
    private final LdsLayout lds;
    private final PassObserver observer;
    /** The named sections that hold anything which the kernel, the host or the loader writes. */
    private final Set<String> writtenSections = new HashSet<>();

    /** Plain bytes that have not been handed on yet. */
    private final ByteSink pending = new ByteSink();

    DataWriter(List<GlobalVariable> variables, Emitter out, Symbols symbols, LdsLayout lds, PassObserver observer) {
        this.observer = observer;
        this.lds = lds;
        this.out = out;
        this.symbols = symbols;
        for (GlobalVariable variable : variables) {
            Constant initializer = variable.initializer();
            if (variable.section() != null
                    && initializer != null
                    && (!variable.isConstant() || variable.isExternallyInitialized() || holdsAddress(initializer))) {
                writtenSections.add(variable.section());
            }
        }
    }

    void write(GlobalVariable variable, Constant initializer) {
        IrType type = variable.valueType();
        if (variable.isThreadLocal() || type.size() > LARGEST_VARIABLE) {
            throw new UnsupportedException(
                    variable.isThreadLocal() ? "a thread-local variable" : "a variable of over 1 GiB");
        }
        out.section(section(variable, initializer));
        Symbol symbol = symbols.declare(variable);
        out.type(symbol, Symbol.Type.OBJECT);
        out.align(
                (int) Math.min(LARGEST_VARIABLE, variable.alignment() != 0 ? variable.alignment() : type.alignment()));
        out.label(symbol);
        write(initializer, type.size());
        flush();
        out.size(symbol, type.size());
        // The variables of a named section may be meant as one array.
        if (observer.guardBytes() > 0 && variable.section() == null) {
            out.zeros(observer.guardBytes());
            observer.guardedGlobal(variable.name());
        }
    }

    void write(GlobalAlias alias) {
        Symbol symbol = symbols.declare(alias);
        out.type(symbol, alias.valueType().isFunction() ? Symbol.Type.FUNCTION : Symbol.Type.OBJECT);
        out.assign(symbol, address(alias.aliasee()));
    }

    private Section section(GlobalVariable variable, Constant initializer) {
        String named = variable.section();
        if (named != null) {
            Section implied = Section.named(Names.decoded(named));
            long flags = implied.flags() | Elf.SHF_ALLOC | (writtenSections.contains(named) ? Elf.SHF_WRITE : 0);
            return named.startsWith(".AMDGPU.comment.")
                    ? implied
                    : new Section(implied.name(), implied.type(), flags, 0, "");
        }
        if (variable.isConstant() && !variable.isExternallyInitialized()) {
            return holdsAddress(initializer) ? Section.RELRO_DATA : Section.RODATA;
        }
        return isBlank(initializer) ? Section.BSS : Section.DATA;
    }

    private static boolean isBlank(Constant constant) {
        return constant instanceof UndefConstant || constant.isZero();
    }

    private static boolean holdsAddress(Constant constant) {
        for (int i = 0;
                constant instanceof AggregateConstant && i < constant.type().count();
                i++) {
            if (holdsAddress(element(constant, i))) {
                return true;
            }
        }
        return constant instanceof GlobalValue || constant instanceof ConstantExpression;
    }

    private static Constant element(Constant aggregate, int index) {
        return Objects.requireNonNull(aggregate.element(index));
    }

    /** Writes the constant, padded to this size. */
    private void write(Constant constant, long size) {
        IrType type = constant.type();
        long written = type.storeSize();
        if (isBlank(constant)) {
            written = 0;
        } else if (constant instanceof BytesConstant text) {
            pending.put(text.bytes());
        } else if (constant instanceof AggregateConstant && type.isVector() && type.scalarBits() % 8 != 0) {
            writeNumber(packedBits(constant), written);
        } else if (constant instanceof AggregateConstant) {
            written = writeElements(constant, type);
        } else if (constant instanceof FloatConstant real) {
            writeNumber(BigInteger.valueOf(real.bits()), Math.min(written, 8));
            writeNumber(BigInteger.valueOf(real.highBits()), written - 8);
        } else if (constant instanceof IntConstant integer) {
            writeNumber(integer.unsignedBigValue(), written);
        } else if (written == 4 || written == 8) {
            flush();
            out.value(address(constant), (int) written);
        } else {
            throw new UnsupportedException("this initializer of type " + type);
        }
        if (size > written) {
            flush();
            out.zeros(size - written);
        }
    }

    private static BigInteger packedBits(Constant vector) {
        BigInteger bits = BigInteger.ZERO;
        for (int i = vector.type().count() - 1; i >= 0; i--) {
            Constant element = element(vector, i);
            if (!(element instanceof IntConstant) && !isBlank(element)) {
                throw new UnsupportedException("an expression in an initializer of type " + vector.type());
            }
            bits = bits.shiftLeft(vector.type().scalarBits())
                    .or(element instanceof IntConstant number ? number.unsignedBigValue() : BigInteger.ZERO);
        }
        return bits;
    }

    private long writeElements(Constant aggregate, IrType type) {
        long offset = 0;
        for (int i = 0; i < type.count(); i++) {
            long end = type.isVector()
                    ? offset + type.scalarBits() / 8
                    : i + 1 < type.count() ? type.offsetOf(i + 1) : type.size();
            write(element(aggregate, i), end - offset);
            offset = end;
        }
        return offset;
    }

    private void writeNumber(BigInteger value, long bytes) {
        for (int i = 0; i < bytes; i++) {
            pending.put8(value.shiftRight(8 * i).intValue());
        }
    }

    private void flush() {
        if (pending.size() > 0) {
            out.bytes(pending.toArray());
            pending.truncate(0);
        }
    }

    private Expression address(IrValue value) {
        if (value instanceof GlobalValue global) {
            return global.addressSpace() != AddressSpace.LOCAL
                    ? symbols.of(global)
                    : global instanceof GlobalAlias alias
                            ? address(alias.aliasee())
                            : Expression.of(lds.offsetOf((GlobalVariable) global));
        }
        if (value instanceof IntConstant integer) {
            return Expression.of(integer.value());
        }
        if (value instanceof Constant constant && isBlank(constant)) {
            return Expression.of(0);
        }
        if (!(value instanceof ConstantExpression expression)) {
            throw new UnsupportedException("the address of a block in an initializer");
        }
        IrInstruction operation = expression.operation();
        IrValue first = operation.operand(0);
        boolean keepsWidth = first.type().bits() == operation.type().bits();
        return switch (operation.opcode()) {
            case GETELEMENTPTR -> Expression.plus(address(first), elementOffset(operation));
            case SUB -> Expression.minus(address(first), address(operation.operand(1)));
            case ADD -> new Expression.Binary(Operator.ADD, address(first), address(operation.operand(1)));
            case TRUNC, BITCAST -> address(first);
            case PTRTOINT, INTTOPTR ->
                first.type().bits() >= Math.min(operation.type().bits(), Long.SIZE)
                        ? address(first)
                        : new Expression.Binary(
                                Operator.AND,
                                address(first),
                                Expression.of((1L << first.type().bits()) - 1));
            case ADDRSPACECAST -> {
                boolean isNullInSegment = first instanceof Constant source
                        && source.isZero()
                        && first.type() == IrType.PTR
                        && operation.type().isPointer();
                if (!keepsWidth && !isNullInSegment) {
                    throw new UnsupportedException("a cast that changes an address's width in an initializer");
                }
                yield keepsWidth ? address(first) : Expression.of(-1);
            }
            default -> throw new UnsupportedException(operation.opcode().keyword() + " in an initializer");
        };
    }

    private static long elementOffset(IrInstruction gep) {
        long offset = 0;
        IrType type = gep.elementType();
        for (int i = 1; i < gep.operandCount(); i++) {
            if (!(gep.operand(i) instanceof IntConstant index)) {
                throw new UnsupportedException("an index that is not a number in an initializer");
            }
            if (i > 1 && type.isStruct()) {
                offset += type.offsetOf((int) index.value());
                type = type.member((int) index.value());
            } else {
                offset += index.value() * (i > 1 ? type.stride() : type.size());
                type = i > 1 ? type.element() : type;
            }
        }
        return offset;
    }
}
