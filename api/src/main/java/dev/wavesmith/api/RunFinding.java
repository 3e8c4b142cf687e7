package dev.wavesmith.api;

import dev.wavesmith.emulator.Finding;
import java.util.Optional;

/** Something that a kernel did wrong on the emulator, or that kept the emulator from running it. */
public final class RunFinding {
    /** One instruction, as one work-item executed it. */
    public static final class Site {
        private final Finding.Site site;

        private Site(Finding.Site site) {
            this.site = site;
        }

        /** Returns the address in the code object, as {@link DecodedInstruction#address} has it. */
        public long address() {
            return site.address();
        }

        /** Returns the instruction's text. */
        public String instruction() {
            return site.instruction();
        }

        /** Returns {@code file:line:column}, or nothing if the code has no line tables. */
        public Optional<String> sourceLine() {
            return site.sourceLine().isEmpty() ? Optional.empty() : Optional.of(site.sourceLine());
        }

        /** Returns the workgroup's position in the grid. */
        public Dim3 workgroup() {
            return Dim3.of(site.workgroup());
        }

        /** Returns the work-item's position in its workgroup. */
        public Dim3 workItem() {
            return Dim3.of(site.workItem());
        }

        /** Returns the place, the instruction and the work-item. */
        @Override
        public String toString() {
            return sourceLine().orElse(site.symbol()) + ": " + instruction() + " (workgroup " + site.workgroup()
                    + ", work-item " + site.workItem() + ")";
        }
    }

    private final Finding finding;

    RunFinding(Finding finding) {
        this.finding = finding;
    }

    /** Returns its kind, such as {@code lds-race}. The manual's page on {@code run} lists them. */
    public String kind() {
        return finding.kind().label();
    }

    /** Returns false if the emulator gave up on a kernel that may be right, as at the step limit. */
    public boolean blamesKernel() {
        return finding.kind().blamesKernel();
    }

    /** Returns what happened, without the place. */
    public String message() {
        return finding.detail();
    }

    /** Returns where it happened. */
    public Site site() {
        return new Site(finding.site());
    }

    /** Returns the other access of a race, or the load that was not waited for. */
    public Optional<Site> otherSite() {
        return Optional.ofNullable(finding.other()).map(Site::new);
    }

    /** Returns the message, the kind and the sites. */
    @Override
    public String toString() {
        return message() + " [" + kind() + "]\n    at " + site()
                + otherSite().map(other -> "\n    and " + other).orElse("");
    }
}
