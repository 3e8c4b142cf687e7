package dev.wavesmith.base.demangle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads types. */
final class Types {
    private static final Map<String, String> BUILT_IN = new HashMap<>();

    static {
        String table = """
                v void,w wchar_t,b bool,c char,a signed char,h unsigned char,s short,t unsigned short,i int,\
                j unsigned int,l long,m unsigned long,x long long,y unsigned long long,n __int128,o unsigned __int128,\
                f float,d double,e long double,g __float128,z ...,Dh half,Di char32_t,Ds char16_t,Du char8_t,Da auto,\
                Dc decltype(auto),Dn std::nullptr_t,Df decimal32,Dd decimal64,De decimal128""";
        for (String row : table.split(",", -1)) {
            BUILT_IN.put(row.substring(0, row.indexOf(' ')), row.substring(row.indexOf(' ') + 1));
        }
    }

    private final Grammar grammar;
    private final Cursor in;

    Types(Grammar grammar, Cursor in) {
        this.grammar = grammar;
        this.in = in;
    }

    Part read() {
        String code = in.sees("D") ? "D" + in.peek(1) : String.valueOf(in.peek());
        String builtIn = BUILT_IN.get(code);
        if (builtIn != null) {
            in.expect(code);
            return Part.of(builtIn);
        }
        if (in.takes("DF")) {
            String bits = in.digits();
            return Part.of(in.take(1).equals("b") ? "std::bfloat16_t" : "_Float" + bits);
        }
        if (in.sees("S") && !in.sees("St")) {
            Part earlier = grammar.names.substitution();
            return in.sees("I") ? grammar.remember(grammar.templates.applied(earlier, false)) : earlier;
        }
        return grammar.remember(in.nested(() -> composite(code)));
    }

    private Part composite(String code) {
        if (seesFunction()) {
            return function();
        }
        return switch (code) {
            case "r", "V", "K", "U" -> qualified();
            case "Dt", "DT" -> declaredType();
            case "T" -> dependent();
            case "P", "R", "O", "C", "A", "M", "u", "Dp", "Dv", "DB", "DU" -> derived(in.take(code.length()));
            default -> grammar.names.name(false).part();
        };
    }

    private Part derived(String code) {
        return switch (code) {
            case "P" -> grammar.change(read(), type -> type.pointer("*"));
            case "R", "O" -> grammar.change(read(), type -> type.reference(code.equals("O")));
            case "C" -> grammar.format("# complex", read());
            case "A" -> Part.of(in, texts -> texts.get(1).array(texts.get(0).toString()), List.of(length(), read()));
            case "M" -> Part.of(in, texts -> texts.get(1).pointer(texts.get(0) + "::*"), List.of(read(), read()));
            case "Dp" -> read().expanded();
            case "Dv" -> {
                Part length = length();
                yield grammar.format("# vector[#]", read(), length);
            }
            case "DB" -> grammar.format("_BitInt(#)", length());
            case "DU" -> grammar.format("unsigned _BitInt(#)", length());
            default -> {
                Part vendors = grammar.names.identifier();
                yield in.takes("I")
                        ? grammar.format("#(#)", vendors, grammar.listUntil("E", grammar.templates::argument))
                        : vendors;
            }
        };
    }

    private Part length() {
        Part length = in.seesDigit() || in.sees("_") ? Part.of(in.digits()) : grammar.expressions.read();
        in.expect("_");
        return length;
    }

    private Part dependent() {
        for (String keyword : List.of("struct", "union", "enum")) {
            if (in.takes("T" + keyword.charAt(0))) {
                return grammar.format(keyword + " #", grammar.names.name(false).part());
            }
        }
        Part parameter = grammar.templates.parameter();
        return in.sees("I") ? grammar.templates.applied(grammar.remember(parameter), false) : parameter;
    }

    Part declaredType() {
        in.take(2);
        Part type = grammar.format("decltype(#)", grammar.expressions.enclosed());
        in.expect("E");
        return type;
    }

    /** Those of a vendor, such as address spaces, come first. */
    private Part qualified() {
        if (in.takes("U")) {
            Part qualifier = grammar.templates.perhapsApplied(grammar.names.identifier());
            return grammar.format("# #", in.nested(this::qualified), qualifier);
        }
        String qualifiers = qualifiers();
        return grammar.change(read(), type -> type.qualified(qualifiers));
    }

    String qualifiers() {
        String restricted = in.takes("r") ? " restrict" : "";
        String changing = in.takes("V") ? " volatile" : "";
        return (in.takes("K") ? " const" : "") + changing + restricted;
    }

    private boolean seesFunction() {
        int ahead = 0;
        while ("rVK".indexOf(in.peek(ahead)) >= 0 && ahead < 3) {
            ahead++;
        }
        return in.peek(ahead) == 'F' || (in.peek(ahead) == 'D' && in.peek(ahead + 1) == 'o');
    }

    private Part function() {
        String qualifiers = qualifiers();
        String throwing = in.takes("Do") ? " noexcept" : "";
        in.expect("F");
        in.takes("Y");
        Part result = read();
        List<Part> parameters = new ArrayList<>();
        in.takes("v");
        while (!in.sees("E") && !in.sees("RE") && !in.sees("OE")) {
            parameters.add(read());
        }
        String ending = qualifiers + (in.takes("R") ? " &" : in.takes("O") ? " &&" : "") + throwing;
        in.expect("E");
        return Part.of(
                in,
                texts -> new Text(
                        texts.get(0).left() + " ",
                        "(" + texts.get(1) + ")" + texts.get(0).right() + ending,
                        Text.Form.FUNCTION,
                        null,
                        0),
                List.of(result, Part.list(in, parameters)));
    }
}
