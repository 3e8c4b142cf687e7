package dev.wavesmith.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    private final Options options = new Options("[FILE]", "Does things.")
            .value("mcpu", "NAME", "The processor")
            .value("o", "FILE", "The output")
            .value("O", "LEVEL", "")
            .joined("D", "NAME=VALUE", "A variable")
            .flag("disassemble", "Disassemble")
            .alias("d")
            .flag("r", "Relocations");

    private Arguments parse(String line) {
        return options.parse(Words.split(line));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-mcpu=gfx942", "--mcpu=gfx942", "-mcpu gfx942", "--mcpu gfx942", "-mcpu=a -mcpu=gfx942"})
    void aValueTakesEitherDashAndEitherSeparator(String line) {
        assertThat(parse(line).value("mcpu", "")).isEqualTo("gfx942");
    }

    @Test
    void aValueMayBeEmptyOrLookLikeAnOption() {
        Arguments arguments = parse("-mcpu= a -mcpu -d -mcpu=x=y -o - -mcpu -- b");
        assertThat(arguments.values("mcpu")).containsExactly("", "-d", "x=y", "--");
        assertThat(arguments.value("o", "")).isEqualTo("-");
        assertThat(arguments.flag("disassemble")).isFalse();
        assertThat(arguments.operands()).containsExactly("a", "b");
    }

    @Test
    void capitalLettersJoinTheirValues() {
        Arguments arguments = parse("-O2 -DA=1 --DB= -D=3 -D x");
        assertThat(arguments.integer("O", 0, 0, 3)).isEqualTo(2);
        assertThat(arguments.values("D")).containsExactly("A=1", "B=", "=3", "");
        assertThat(arguments.input()).isEqualTo("x");
    }

    @Test
    void flagsClusterTakeBooleansAndLeaveOperandsAlone() {
        assertThat(parse("-dr").flag("r")).isTrue();
        assertThat(parse("-d --disassemble=false").flag("disassemble", true)).isFalse();
        assertThat(parse("-d false - -- -r").operands()).containsExactly("false", "-", "-r");
        assertThat(parse("-h").flag("help")).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -mcup=x   | unknown option '-mcup=x'; did you mean '--mcpu'?
            -output=x | unknown option '-output=x'; try --help
            --=       | unknown option '--='; try --help
            -mcpu     | option '--mcpu' needs a value
            -d=maybe  | option '-d' takes true or false, not 'maybe'
            -O7       | option '-O' takes an integer from 0 to 3, not '7'
            a b       | expected one input file, but got 'a', 'b'
            """)
    void aBadCallNamesItsFault(String line, String message) {
        assertThatThrownBy(() -> {
                    parse(line).integer("O", 0, 0, 3);
                    parse(line).input();
                })
                .isInstanceOf(CommandException.class)
                .hasMessage(message);
    }

    @Test
    void helpListsWhatHasHelp() {
        assertThat(options.help("tool")).isEqualTo("""
                Usage: tool [FILE]

                Does things.

                Options:
                  --mcpu=NAME                   The processor
                  -o FILE                       The output
                  -DNAME=VALUE                  A variable
                  --disassemble, -d             Disassemble
                  -r                            Relocations
                  --help                        Print this help
                  --version                     Print the version
                """);
    }
}
