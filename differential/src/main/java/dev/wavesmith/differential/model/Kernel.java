package dev.wavesmith.differential.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A kernel with its callees, its variables and its one input. It runs as one workgroup, and takes two buffers and two
 * numbers. The first buffer has counters that all work-items share, and then a record for each; the second is a table
 * that is only read.
 */
public final class Kernel {
    public static final int COUNTER_BYTES = 32;
    /** Statements times lanes. */
    private static final int PATIENCE = 200_000;

    /** The buffers before a run, and what the parts of the first hold afterwards. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared whole.
    public record Evaluation(byte[] memory, byte[] table, List<Contents> expected) {}

    private record Datum(int offset, Type type, IntFunction<long[]> valueOfItem) {}

    private final String name;
    private final int items;
    private final int waveSize;
    private final long[] numbers;
    final List<Routine> routines = new ArrayList<>();
    private final Map<String, String> globals = new LinkedHashMap<>();
    private final Map<Area, Supplier<Contents>> moduleAreas = new LinkedHashMap<>();
    private final List<Datum> recordData = new ArrayList<>();
    private final List<Datum> tableData = new ArrayList<>();
    private final Area record = new Area(1, "%record", Type.GLOBAL);
    private final Area counters = new Area(2, "%memory", Type.GLOBAL);
    private final Area table;
    private int areaCount = 3;
    private int variableCount;
    private int recordBytes;
    private int tableBytes = 16;
    private int patience;

    /** The numbers are an {@code i32} and an {@code i64}. */
    public Kernel(String name, int items, int waveSize, int tableSpace, int first, long second) {
        this.name = name;
        this.items = items;
        this.waveSize = waveSize;
        numbers = new long[] {Integer.toUnsignedLong(first), second};
        table = new Area(3, "%table", tableSpace);
        routines.add(new Routine("@" + name, Type.VOID));
    }

    public String name() {
        return name;
    }

    public int items() {
        return items;
    }

    public int waveSize() {
        return waveSize;
    }

    public long number(int index) {
        return numbers[index];
    }

    public int recordBytes() {
        return (recordBytes + 15) & -16;
    }

    public Routine body() {
        return routines.get(0);
    }

    public Routine addRoutine(Type result) {
        Routine routine = new Routine("@" + name + ".f" + routines.size(), result);
        routines.add(routine);
        return routine;
    }

    public Variable addVariable(Routine routine, Type type, boolean isInMemory) {
        Variable variable = new Variable(variableCount++, type, isInMemory);
        routine.variables.add(variable);
        return variable;
    }

    public Expression argument(int index) {
        long[] value = {numbers[index]};
        return Expression.atom(index == 0 ? Type.I32 : Type.I64, "%number" + index, (self, lane, operands) -> value);
    }

    public static Expression item() {
        return Expression.atom(Type.I32, "%item", (self, lane, operands) -> new long[] {lane.item});
    }

    public Area record() {
        return record;
    }

    public Area table() {
        return table;
    }

    Area counters() {
        return counters;
    }

    /** Makes room in every work-item's record, and returns its offset. */
    public int addToRecord(Type type, IntFunction<long[]> valueOfItem) {
        int offset = aligned(recordBytes, type);
        recordData.add(new Datum(offset, type, valueOfItem));
        recordBytes = offset + type.size();
        return offset;
    }

    public int addToTable(Type type, long[] value) {
        int offset = aligned(tableBytes, type);
        tableData.add(new Datum(offset, type, unused -> value));
        tableBytes = offset + type.size();
        return offset;
    }

    private static int aligned(int offset, Type type) {
        int alignment = type.isAggregate() ? 16 : Math.min(16, type.alignment());
        return (offset + alignment - 1) & -alignment;
    }

    public Area addAlloca(Routine routine, Type type) {
        Area area = new Area(++areaCount, "%stack" + areaCount, Type.PRIVATE);
        routine.preamble.put(area.name(), "alloca " + type + ", align 16, addrspace(5)");
        routine.allocaSizes.put(area, type.size());
        return area;
    }

    /** Each work-item gets its own part of an array in LDS. The size is a multiple of 16. */
    public Area addLds(int size) {
        Area area = new Area(++areaCount, "%lds" + areaCount, Type.LOCAL);
        Type part = Type.array(size, Type.I8);
        String array = addLdsArray(Type.array(items, part));
        body().preamble.put(area.name(), "getelementptr " + part + ", ptr addrspace(3) " + array + ", i32 %item");
        moduleAreas.put(area, () -> Contents.unwritten(Type.LOCAL, size));
        return area;
    }

    String addLdsArray(Type type) {
        String array = "@" + name + ".lds" + globals.size();
        globals.put(array, "internal addrspace(3) global " + type + " poison, align 16");
        return array;
    }

    public Area addConstant(Expression initializer, int space) {
        Area area = new Area(++areaCount, "@" + name + ".constant" + areaCount, space);
        Type type = initializer.type();
        globals.put(
                area.name(),
                "internal addrspace(" + space + ") constant " + type + " " + initializer.text + ", align 16");
        Contents contents = Contents.unwritten(space, type.size());
        contents.store(type, 0, initializer.evaluate(List.of(new Lane(this, 0, 0)))[0]);
        moduleAreas.put(area, () -> contents);
        return area;
    }

    void spend(int work) {
        patience -= work;
        Undefined.unless(patience > 0, "it takes too long");
    }

    /**
     * Runs the kernel on the host. That decides which promises {@link #text} makes.
     *
     * @throws Undefined if it has no one right result
     */
    public Evaluation evaluate() {
        routines.forEach(routine -> routine.roots().forEach(Expression::forget));
        patience = PATIENCE;
        Contents tableContents = filled(table.space(), (tableBytes + 15) & -16, tableData, 0);
        List<Contents> parts = new ArrayList<>(List.of(new Contents(Type.GLOBAL, new byte[COUNTER_BYTES])));
        byte[] memory = new byte[COUNTER_BYTES + items * recordBytes()];
        List<Lane> lanes = new ArrayList<>();
        for (int item = 0; item < items; item++) {
            Lane lane = new Lane(this, item, variableCount);
            Contents own = filled(Type.GLOBAL, recordBytes(), recordData, item);
            System.arraycopy(own.bytes(), 0, memory, COUNTER_BYTES + item * recordBytes(), recordBytes());
            parts.add(own);
            lane.place(record, own);
            lane.place(counters, parts.get(0));
            lane.place(table, tableContents);
            moduleAreas.forEach((area, contents) -> lane.place(area, contents.get()));
            lanes.add(lane);
        }
        body().run(lanes, new long[0][][]);
        return new Evaluation(memory, tableContents.bytes(), parts);
    }

    private static Contents filled(int space, int size, List<Datum> data, int item) {
        Contents contents = new Contents(space, new byte[size]);
        data.forEach(datum -> contents.store(datum.type, datum.offset, datum.valueOfItem.apply(item)));
        return contents;
    }

    /** Its part of a module, which must end with {@link LoopHint#DEFINITIONS}. */
    public String text() {
        body().preamble.put("%records", "getelementptr i8, ptr addrspace(1) %memory, i32 " + COUNTER_BYTES);
        body().preamble
                .put(record.name(), "getelementptr [" + recordBytes() + " x i8], ptr addrspace(1) %records, i32 %item");
        StringBuilder text = new StringBuilder("define amdgpu_kernel void @" + name + "(ptr addrspace(1) %memory, "
                + Type.pointer(table.space()) + " noalias %table, i32 %number0, i64 %number1)" + body().attributes + " "
                + RoutineWriter.write(body()));
        for (Routine callee : routines.subList(1, routines.size())) {
            if (text.indexOf(callee.name) >= 0) {
                String parameters = callee.parameters.stream()
                        .map(parameter -> parameter.type() + " " + RoutineWriter.parameterName(parameter))
                        .collect(Collectors.joining(", ", "(", ")"));
                text.append("define internal " + callee.result + " " + callee.name + parameters + callee.attributes
                                + " ")
                        .append(RoutineWriter.write(callee));
            }
        }
        globals.forEach((global, definition) ->
                text.append(text.indexOf(global) >= 0 ? global + " = " + definition + "\n" : ""));
        return text.toString();
    }
}
