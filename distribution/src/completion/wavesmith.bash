# Completion for bash. Source this file, or copy it to ~/.local/share/bash-completion/completions/wavesmith.
# Commands, options and their values come from wavesmith's own help, so they cannot fall behind.

_wavesmith() {
    local program=${1/#\~/$HOME} word=$2 option=$3 command=${COMP_WORDS[1]} choices
    # Bash makes a word of the equals sign.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    if ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n 's/^  \([-_a-z][-_a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null |
            sed -n '/^  -/{ s/^  //; s/  .*//; p; }' | tr ', ' '\n\n' | sed -n 's/^\(-[^=[]*\).*/\1/p')
        # Every option may have one dash or two.
        [[ $word == --* ]] || choices=${choices//--/-}
    elif [[ $option == -mcpu || $option == --mcpu || $option == --target ]]; then
        choices=$("$program" mc -mcpu=help)
    elif [[ $option == -* ]]; then
        option=${option#-}
        choices=$("$program" "$command" --help 2>/dev/null |
            sed -n "s/^  --${option#-}=\([a-z]*|[a-z|]*\).*/\1/p" 2>/dev/null | tr '|' ' ')
    fi
    # With no reply, bash completes a file name.
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _wavesmith wavesmith
