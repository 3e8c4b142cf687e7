package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.Cursor;
import dev.wavesmith.filecheck.text.Message;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Defines the variables of {@code -DNAME=text} and {@code -D#NAME=expression}. */
public final class GlobalDefinitions {
    private final Declarations declarations;
    private final Variables variables;
    private final List<SyntaxException> faults = new ArrayList<>();

    public GlobalDefinitions(Declarations declarations, Variables variables) {
        this.declarations = declarations;
        this.variables = variables;
    }

    /** Defines them all, and returns the faults, which point into a listing of the definitions. */
    public List<Message> define(List<String> definitions) {
        StringBuilder listing = new StringBuilder();
        for (int i = 0; i < definitions.size(); i++) {
            String definition = Buffer.toBytes(definitions.get(i));
            int equals = definition.indexOf('=');
            boolean numeric = definition.startsWith("#") && equals >= 0;
            listing.append("Global define #").append(i + 1).append(": ");
            if (numeric) {
                listing.append(definition).append(" (parsed as: [[");
                definition = definition.substring(0, equals) + ":" + definition.substring(equals + 1);
            }
            int start = listing.length();
            Cursor in = new Cursor(listing.append(definition).toString(), start, listing.length());
            listing.append(numeric ? "]])\n" : "\n");
            try {
                if (numeric) {
                    defineNumber(in);
                } else {
                    defineString(in);
                }
            } catch (SyntaxException fault) {
                faults.add(fault);
            }
        }
        Buffer buffer = Buffer.of("Global defines", listing.toString());
        List<Message> messages = new ArrayList<>();
        for (SyntaxException fault : faults) {
            messages.add(fault.in(buffer));
        }
        return messages;
    }

    private void defineNumber(Cursor in) {
        in.take('#');
        NumericParser.Block block = new NumericParser(in, declarations, Declarations.NO_LINE).block();
        if (block.expression() == null || block.defined() == null) {
            throw new SyntaxException(in.end(), "missing operand in expression");
        }
        int earlierFaults = faults.size();
        BigInteger value = block.expression().evaluate(variables, faults);
        if (value != null) {
            variables.set(block.defined(), value);
        } else if (faults.size() == earlierFaults) {
            throw new SyntaxException(in.end(), "division by zero");
        }
    }

    private void defineString(Cursor in) {
        int start = in.position();
        int equals = in.find('=');
        if (equals < 0) {
            throw new SyntaxException(start, "missing equal sign in global definition");
        }
        Cursor left = in.takeUntil(equals);
        String written = left.rest();
        String name = Declarations.readName(left);
        if (name.startsWith("@") || !left.atEnd()) {
            throw new SyntaxException(start, "invalid name in string variable definition '" + written + "'");
        }
        declarations.defineString(name, start);
        in.next();
        // Of two definitions of a string, FileCheck keeps the first.
        if (variables.string(name) == null) {
            variables.set(name, in.rest());
        }
    }
}
