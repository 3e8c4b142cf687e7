package dev.wavesmith.ir.text;

import dev.wavesmith.ir.AtomicOperation;
import dev.wavesmith.ir.AtomicOrdering;
import dev.wavesmith.ir.Attribute;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Linkage;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reserved word with all that it can mean, so that the parser looks each word up once. */
final class Keyword {
    /** The keyword of a token that is not a reserved word. */
    static final Keyword NONE = new Keyword("");

    private static final String PLAIN_WORDS =
            "define declare global constant alias ifunc target triple datalayout source_filename module asm"
                    + " type opaque attributes comdat section partition code_model gc prefix prologue personality addrspace x vscale to"
                    + " null none undef poison zeroinitializer splat c blockaddress distinct atomic syncscope sideeffect inteldialect unwind"
                    + " dso_local dso_preemptable default hidden protected dllimport dllexport thread_local unnamed_addr local_unnamed_addr"
                    + " invoke landingpad resume cleanup catch filter externally_initialized cc inrange uselistorder uselistorder_bb dbg tbaa prof fpmath llvm.loop invariant.load"
                    + " alias.scope tbaa.struct srcloc line column scope file name";

    private static final String ATTRIBUTES =
            "align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin byref"
                    + " byval captures cold convergent coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind"
                    + " dereferenceable dereferenceable_or_null disable_sanitizer_instrumentation elementtype fn_ret_thunk_extern hot"
                    + " hybrid_patchable immarg inaccessiblemem_or_argmemonly inaccessiblememonly inalloca initializes inlinehint inreg"
                    + " jumptable memory minsize mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check"
                    + " nocreateundeforpoison nodivergencesource noduplicate noext nofpclass nofree noimplicitfloat noinline nomerge"
                    + " nonlazybind nonnull noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef"
                    + " nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine range readnone"
                    + " readonly returned returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory"
                    + " sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread"
                    + " sanitize_type shadowcallstack signext skipprofile speculatable speculative_load_hardening sret ssp sspreq sspstrong"
                    + " strictfp swiftasync swifterror swiftself uwtable vscale_range willreturn writable writeonly zeroext";

    /** The word of each bit of {@link IrFlags}, lowest first. */
    static final List<String> FLAGS = List.of(
            "nuw",
            "nsw",
            "exact",
            "disjoint",
            "nneg",
            "samesign",
            "inbounds",
            "nusw",
            "nnan",
            "ninf",
            "nsz",
            "arcp",
            "contract",
            "afn",
            "reassoc",
            "volatile",
            "weak",
            "tail",
            "musttail",
            "notail");

    private static final int SLOTS = 2048;
    private static final @Nullable Keyword[] TABLE = new Keyword[SLOTS];

    final String text;
    private final byte[] bytes;
    int flags;

    @Nullable
    IrOpcode opcode;

    @Nullable
    IrType type;

    @Nullable
    ComparePredicate integerPredicate;

    @Nullable
    ComparePredicate floatPredicate;

    @Nullable
    Attribute attribute;

    @Nullable
    CallingConvention convention;

    @Nullable
    Linkage linkage;

    @Nullable
    AtomicOperation atomicOperation;

    @Nullable
    AtomicOrdering ordering;

    static {
        for (IrOpcode opcode : IrOpcode.values()) {
            define(opcode.keyword()).opcode = opcode;
        }
        for (IrType type : List.of(
                IrType.VOID,
                IrType.LABEL,
                IrType.METADATA,
                IrType.TOKEN,
                IrType.HALF,
                IrType.BFLOAT,
                IrType.FLOAT,
                IrType.DOUBLE,
                IrType.FP128,
                IrType.X86_FP80,
                IrType.PPC_FP128,
                IrType.PTR)) {
            define(type.toString()).type = type;
        }
        for (int bit = 0; bit < FLAGS.size(); bit++) {
            define(FLAGS.get(bit)).flags = 1 << bit;
        }
        define("fast").flags = IrFlags.FAST;
        define("inbounds").flags |= IrFlags.NUSW;
        for (ComparePredicate predicate : ComparePredicate.values()) {
            if (predicate.isFloatingPoint()) {
                define(predicate.keyword()).floatPredicate = predicate;
            } else {
                define(predicate.keyword()).integerPredicate = predicate;
            }
        }
        for (CallingConvention convention : CallingConvention.values()) {
            define(convention.keyword()).convention = convention;
        }
        for (Linkage linkage : Linkage.values()) {
            define(linkage.keyword()).linkage = linkage;
        }
        for (AtomicOperation operation : AtomicOperation.values()) {
            define(operation.keyword()).atomicOperation = operation;
        }
        for (AtomicOrdering ordering : AtomicOrdering.values()) {
            define(ordering.keyword()).ordering = ordering == AtomicOrdering.NOT_ATOMIC ? null : ordering;
        }
        for (String name : ATTRIBUTES.split(" ", -1)) {
            Keyword keyword = define(name);
            keyword.attribute = Attribute.of(keyword.text);
        }
        for (String word : PLAIN_WORDS.split(" ", -1)) {
            define(word);
        }
    }

    private Keyword(String text) {
        // Interned, so that a comparison with a literal ends at the identity test.
        this.text = text.intern();
        bytes = text.getBytes(StandardCharsets.ISO_8859_1);
    }

    private static Keyword define(String text) {
        for (int slot = text.hashCode() & SLOTS - 1; ; slot = slot + 1 & SLOTS - 1) {
            Keyword found = TABLE[slot];
            if (found == null) {
                found = new Keyword(text);
                TABLE[slot] = found;
            }
            if (found.text.equals(text)) {
                return found;
            }
        }
    }

    /** Looks up some bytes, whose hash is that of the same text as a string. */
    static Keyword find(byte[] source, int start, int end, int hash) {
        for (int slot = hash & SLOTS - 1; ; slot = slot + 1 & SLOTS - 1) {
            Keyword found = TABLE[slot];
            if (found == null) {
                return NONE;
            }
            if (found.bytes.length == end - start
                    && SymbolTable.sameBytes(found.bytes, 0, source, start, end - start)) {
                return found;
            }
        }
    }
}
