#compdef orbray orbray-mpi
# The command itself knows its options and their values. Where it offers nothing, file names are completed.
local command=$words[2] previous=$words[CURRENT-1]
local -a offers
(( CURRENT > 2 )) || command=
if compset -P 1 '--*='; then
    previous=${IPREFIX%=}
fi
offers=(${(f)"$(${~words[1]} __complete "$command" "$previous" "$PREFIX" 2>/dev/null)"})
_describe orbray offers || _files
