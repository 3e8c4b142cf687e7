package dev.wavesmith.codeobject;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.base.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the code object of a fat binary that an edited one stands for, and checks that the host's code can use it. */
final class Replacement {
    private record Candidate(int number, int bundle, String name, Set<String> kernels, boolean isLinked) {}

    private Replacement() {}

    /**
     * The number of the image with the edited object's target, in the given bundle or, if that is negative, in the one
     * that has its kernels.
     *
     * @throws InputException if there is not just one, or if the edited object lacks a kernel of it
     */
    static int find(FatBinary binary, String fileName, CodeObject edited, int bundle) {
        String target = edited.target().targetId();
        Set<String> kernels = kernelsOf(edited);
        Set<String> targets = new TreeSet<>();
        List<Candidate> candidates = new ArrayList<>();
        int number = 0;
        for (FatBinary.Entry entry : binary) {
            if (entry.isCodeObject() && (bundle < 0 || entry.bundle() == bundle)) {
                CodeObject old = entry.codeObject();
                if (entry.id().isEmpty()) {
                    throw old.elf().error("it is a code object itself, not a file that holds some");
                }
                targets.add(old.target().targetId());
                if (old.target().targetId().equals(target)) {
                    candidates.add(new Candidate(number, entry.bundle(), entry.name(), kernelsOf(old), old.isLinked()));
                }
            }
            number++;
        }
        if (candidates.isEmpty()) {
            throw edited.elf()
                    .error("it is for " + target + ", but " + (bundle < 0 ? "" : "bundle " + bundle + " of ") + fileName
                            + " has code for " + (targets.isEmpty() ? "nothing" : String.join(", ", targets)));
        }
        List<Candidate> alike = candidates.size() == 1
                ? candidates
                : candidates.stream()
                        .filter(old -> old.kernels.stream().anyMatch(kernels::contains))
                        .toList();
        if (alike.size() != 1) {
            List<Integer> bundles = (alike.isEmpty() ? candidates : alike)
                    .stream().map(Candidate::bundle).toList();
            throw edited.elf()
                    .error("it could go into any of the bundles " + bundles + " of " + fileName
                            + "; pick one with --bundle");
        }
        check(alike.get(0), edited, kernels);
        return alike.get(0).number;
    }

    private static void check(Candidate old, CodeObject edited, Set<String> kernels) {
        if (old.isLinked != edited.isLinked()) {
            throw edited.elf()
                    .error(
                            old.isLinked
                                    ? "it is not linked, and " + old.name + " is; build it with -filetype=hsaco"
                                    : "it is linked, and " + old.name + " is not; build it with -filetype=obj");
        }
        for (String kernel : old.kernels) {
            if (!kernels.contains(kernel)) {
                throw edited.elf().error("it lacks the kernel '" + Demangler.demangle(kernel) + "' of " + old.name);
            }
        }
    }

    private static Set<String> kernelsOf(CodeObject object) {
        Set<String> names = new TreeSet<>();
        object.kernels().forEach(kernel -> names.add(kernel.name()));
        return names;
    }
}
