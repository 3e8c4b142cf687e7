package dev.wavesmith.codeobject;

import dev.wavesmith.isa.Target;

/** Where code is to run: the parts of a target triple after {@code amdgcn}, and the HSA code object version. */
public record Platform(String vendor, String os, String environment, int codeObjectVersion) {
    public static final int DEFAULT_CODE_OBJECT_VERSION = 6;

    /** The version of the generic processors' definitions, which the top byte of the ELF flags records. */
    private static final int GENERIC_VERSION = 1;

    /**
     * The platform of a triple such as {@code amdgcn-amd-amdhsa}, {@code amdgcn--amdpal} or {@code amdgcn}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Platform of(String triple, int codeObjectVersion) {
        if (codeObjectVersion < 4 || codeObjectVersion > 6) {
            throw new IllegalArgumentException("code object version " + codeObjectVersion + " is not 4, 5 or 6");
        }
        String[] parts = (triple + "---").split("-", -1);
        if (!parts[0].equals("amdgcn")) {
            throw new IllegalArgumentException("unsupported target triple '" + triple + "': only amdgcn is supported");
        }
        return parts[2].isEmpty() && osAbiOf(parts[1]) != Elf.OSABI_NONE
                ? new Platform("unknown", parts[1], "", codeObjectVersion)
                : new Platform(parts[1], parts[2], parts[3], codeObjectVersion);
    }

    /** The same platform with another version. Versions 2 and 3 serve only to rebuild a disassembled code object. */
    public Platform withCodeObjectVersion(int version) {
        return new Platform(vendor, os, environment, version);
    }

    public boolean isHsa() {
        return osAbi() == Elf.OSABI_HSA;
    }

    public int osAbi() {
        return osAbiOf(os);
    }

    /** The ELF header's ABI version. */
    public int abiVersion() {
        return isHsa() ? codeObjectVersion - 2 : 0;
    }

    /** The name that {@code .amdgcn_target} and the metadata give, such as {@code amdgcn-amd-amdhsa--gfx90a:xnack+}. */
    public String targetName(Target target) {
        return "amdgcn-" + vendor + "-" + os + "-" + environment + "-" + (isHsa() ? target.targetId() : target.name());
    }

    /** The ELF header's flags. Outside HSA they cannot tell "any" from "on". */
    public int elfFlags(Target target) {
        if (!isHsa() || codeObjectVersion <= 3) {
            return target.elfMachine()
                    | (mayBeOn(target.xnack()) ? 0x100 : 0)
                    | (mayBeOn(target.sramecc()) ? 0x200 : 0);
        }
        int generic = target.isGeneric() && codeObjectVersion >= 6 ? GENERIC_VERSION << 24 : 0;
        return target.elfMachine()
                | target.xnack().ordinal() << 8
                | target.sramecc().ordinal() << 10
                | generic;
    }

    static boolean mayBeOn(Target.Setting setting) {
        return setting == Target.Setting.ON || setting == Target.Setting.ANY;
    }

    private static int osAbiOf(String os) {
        return switch (os) {
            case "amdhsa" -> Elf.OSABI_HSA;
            case "amdpal" -> Elf.OSABI_PAL;
            case "mesa3d" -> Elf.OSABI_MESA3D;
            default -> Elf.OSABI_NONE;
        };
    }
}
