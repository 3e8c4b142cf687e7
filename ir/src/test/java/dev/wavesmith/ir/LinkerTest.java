package dev.wavesmith.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinkerTest {
    @ParameterizedTest
    @ValueSource(strings = {"library.ll", "library.bc"})
    void takesOnlyWhatIsNeeded(String library) {
        IrModule module = Samples.read("""
                @table = addrspace(1) global i8 0
                declare i32 @wanted(i32)
                declare void @nowhere()
                define i32 @callback(i32 %x) {
                  %y = call i32 @wanted(i32 %x)
                  call void @nowhere()
                  ret i32 %y
                }
                """);
        IrFunction callback = Samples.function(module, "callback");
        IrLinker.link(module, List.of(Samples.resource(library)));
        IrVerifier.verify(module);

        assertThat(module.functions())
                .extracting(IrFunction::name)
                .containsExactlyInAnyOrder("nowhere", "callback", "wanted", "helper", "llvm.smax.i32");
        IrFunction wanted = Samples.function(module, "wanted");
        assertThat(wanted.linkage()).isEqualTo(Linkage.INTERNAL);
        assertThat(callback.entry().first().callee()).isSameAs(wanted);
        assertThat(wanted.entry().terminator().previous().callee())
                .as("the module's own definition wins")
                .isSameAs(callback);
        assertThat(module.find("table").addressSpace()).isEqualTo(AddressSpace.GLOBAL);
        assertThat(module.find("setting").isDeclaration()).isTrue();
        assertThat(Samples.read(IrPrinter.toText(module)).variables()).hasSize(3);
    }

    @Test
    void aLaterLibraryServesAnEarlierOne() {
        IrModule module = Samples.read("declare i32 @wanted(i32)");
        IrLinker.link(
                module,
                List.of(
                        Samples.resource("library.bc"),
                        Source.of("settings.ll", "@setting = addrspace(4) constant i32 3")));
        assertThat(((GlobalVariable) module.find("setting")).initializer()).isEqualTo(IntConstant.of(IrType.I32, 3));
    }

    @Test
    void anErrorNamesTheLibrary() {
        IrModule module = Samples.read("declare i32 @f()");
        assertThatThrownBy(() -> IrLinker.link(module, List.of(Source.of("broken.ll", "define i32 @f() { ret void }"))))
                .hasMessageStartingWith("broken.ll:1:19: error:");
    }
}
