# Bash completion for iolog and iolog-*. It asks the programs for their commands, options and
# values, and so lists none itself.

# The values of an option that takes one of a few, from its refusal of another:
# "--format takes table, csv or json, not '?'". --help ends the program if the value is accepted.
_iolog_values() {
    local list=' takes (([^ ,]+, )*[^ ,]+) or ([^ ,]+)( \(.*\))?, not '
    [[ $("$@" '?' --help 2>&1 >/dev/null) =~ $list ]] &&
        echo "${BASH_REMATCH[1]//,/} ${BASH_REMATCH[3]}"
}

_iolog() {
    local program=("${1/#\~/$HOME}") current=$2 option=$3 help words argument
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current == = ]] && current=
    COMPREPLY=()
    if [[ $1 == *iolog && $COMP_CWORD -gt 1 && $option != help ]]; then
        program+=("${COMP_WORDS[1]}")
    fi
    help=$("${program[@]}" --help 2>/dev/null) || return 0
    [[ $option =~ ^-[a-z-]+$ ]] &&
        argument=$(sed -nE "s/^  (-., )?$option(, --[a-z-]+)? ([A-Z][^ ]*).*/\3/p" <<<"$help")

    if [[ ${argument-} =~ ^(FILE|PATH)$ ]]; then
        return 0 # bash offers file names
    elif [[ ${argument-} ]]; then
        words=$(_iolog_values "${program[@]}" "$option")
    elif [[ $current == -* ]]; then
        words=$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
    elif [[ $help == *Commands:* ]]; then
        words=$(sed -nE '/^Commands:/,/^$/s/^  ([a-z]+).*/\1/p' <<<"$help")
    else
        return 0
    fi
    compopt +o default 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _iolog iolog iolog-import iolog-report iolog-plot iolog-sql iolog-remove
