package dev.wavesmith.cli.commands.refs;

/** Takes the comments out of successive lines. */
final class Comments {
    private final boolean isIr;
    private boolean inBlock;

    Comments(boolean isIr) {
        this.isIr = isIr;
    }

    String strip(String line) {
        StringBuilder code = new StringBuilder(line.length());
        boolean inString = false;
        for (int at = 0; at < line.length(); at++) {
            char c = line.charAt(at);
            if (inBlock) {
                inBlock = !line.startsWith("*/", at);
                at += inBlock ? 0 : 1;
            } else if (inString) {
                code.append(c);
                inString = c != '"';
                at += !isIr && c == '\\' ? 1 : 0;
            } else if (c == ';'
                    || (!isIr
                            && (line.startsWith("//", at)
                                    || (c == '#' && code.toString().isBlank())))) {
                break;
            } else if (line.startsWith("/*", at)) {
                code.append(' ');
                inBlock = true;
                at++;
            } else {
                code.append(c);
                inString = c == '"';
            }
        }
        return code.toString();
    }
}
