# shellcheck shell=bash
# The command itself knows its options and their values. Where it offers nothing, bash completes file names.
_orbray() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} word
    # Bash takes --device=cpu for three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    ((COMP_CWORD > 1)) || command=
    COMPREPLY=()
    while IFS=: read -r word _; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done < <("${1/#\~/$HOME}" __complete "$command" "$previous" "$current" 2>/dev/null)
}
complete -o default -F _orbray orbray orbray-mpi
