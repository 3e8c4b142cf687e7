package dev.wavesmith.ir.text;

/** The kinds of token. */
enum Token {
    END("the end of the file"),
    WORD("a keyword"),
    LABEL("a label"),
    INTEGER_TYPE("a type"),
    INTEGER("an integer"),
    FLOAT("a floating-point number"),
    STRING("a string"),
    LOCAL("a local name"),
    GLOBAL("a global name"),
    COMDAT("a comdat name"),
    METADATA_NAME("a metadata name"),
    METADATA_ID("a metadata number"),
    ATTRIBUTE_GROUP("an attribute group"),
    DEBUG_RECORD("a debug record"),
    SUMMARY("a summary entry"),
    EXCLAMATION("'!'"),
    EQUALS("'='"),
    COMMA("','"),
    STAR("'*'"),
    BAR("'|'"),
    COLON("':'"),
    ELLIPSIS("'...'"),
    OPEN_PAREN("'('"),
    CLOSE_PAREN("')'"),
    OPEN_BRACE("'{'"),
    CLOSE_BRACE("'}'"),
    OPEN_BRACKET("'['"),
    CLOSE_BRACKET("']'"),
    LESS("'<'"),
    GREATER("'>'");

    final String description;

    Token(String description) {
        this.description = description;
    }
}
