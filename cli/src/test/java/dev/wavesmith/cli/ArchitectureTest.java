package dev.wavesmith.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/** Holds the modules to the layering in docs/architecture.md. */
class ArchitectureTest {
    private static final String ROOT = "dev.wavesmith.";

    /** What each module may use, besides itself and {@code base}. */
    private static final Map<String, Set<String>> ALLOWED = Map.ofEntries(
            Map.entry("base", Set.of()),
            Map.entry("isa", Set.of()),
            Map.entry("codeobject", Set.of("isa")),
            Map.entry("assembler", Set.of("isa", "codeobject")),
            Map.entry("analysis", Set.of("isa")),
            Map.entry("lint", Set.of("isa", "codeobject", "assembler", "analysis")),
            Map.entry("ir", Set.of()),
            Map.entry("compiler", Set.of("isa", "codeobject", "assembler", "analysis", "ir")),
            Map.entry("emulator", Set.of("isa", "codeobject")),
            Map.entry("filecheck", Set.of()),
            Map.entry(
                    "cli",
                    Set.of(
                            "isa",
                            "codeobject",
                            "assembler",
                            "analysis",
                            "lint",
                            "ir",
                            "compiler",
                            "emulator",
                            "filecheck")));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.wavesmith");

    @Test
    void modulesUseOnlyThoseBelowThem() {
        assertThat(crossings((from, target) -> !moduleOf(target).equals("base")
                        && !ALLOWED.getOrDefault(from, Set.of()).contains(moduleOf(target))))
                .isEmpty();
    }

    @Test
    void noModuleReachesIntoTheSubPackagesOfAnother() {
        assertThat(crossings((from, target) -> !target.getPackageName().equals(ROOT + moduleOf(target))))
                .isEmpty();
    }

    @Test
    void commandsReachTheOutsideOnlyThroughTheirContext() {
        noClasses()
                .that()
                .resideInAPackage("dev.wavesmith.cli.commands..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .accessField(System.class, "in")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PRODUCT);
    }

    /** The uses of one module's classes by another module that the test picks out. */
    private static Set<String> crossings(BiPredicate<String, JavaClass> forbidden) {
        Set<String> found = new TreeSet<>();
        for (JavaClass origin : PRODUCT) {
            for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (target.getName().startsWith(ROOT)
                        && !moduleOf(target).equals(moduleOf(origin))
                        && forbidden.test(moduleOf(origin), target)) {
                    found.add(origin.getName() + " uses " + target.getName());
                }
            }
        }
        return found;
    }

    private static String moduleOf(JavaClass type) {
        return type.getName().substring(ROOT.length()).split("\\.", -1)[0];
    }
}
