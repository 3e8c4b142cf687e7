package dev.wavesmith.assembler.emit;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.codeobject.RelocationType;

/** What a {@code .reloc} in this section asks for. */
record StatedRelocation(
        SectionBuffer section, Expression place, RelocationType type, Expression value, Origin origin) {}
