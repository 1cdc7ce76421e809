# nextest starts each test through this, as: runner.sh SCRATCH WATCHER BINARY --exact NAME …
#
# An attempt gets a folder in SCRATCH/runs. It holds `started` with the arguments, a profile for
# each process, the watcher's `inputs`, and at last `ended` with the exit status. The folder's name
# is then added to SCRATCH/ended.
scratch=$1 watcher=$2
shift 2
case " $* " in *" --list "*) exec "$@" ;; esac
folder=$(mktemp -d "$scratch/runs/XXXXXXXX") || exec "$@"
printf '%s\0' "$@" >"$folder/started"

# A signal goes to the whole group, and the test decides what it does then.
trap : HUP INT TERM
LLVM_PROFILE_FILE="$folder/%p.profraw" SBST_INPUTS="$folder/inputs" \
    LD_PRELOAD="$watcher${watcher:+${LD_PRELOAD:+:}}$LD_PRELOAD" "$@"
status=$?
echo "$status" >"$folder/ended"
echo "$folder" >>"$scratch/ended"

# nextest tells a crash from a failure by the signal.
if [ "$status" -gt 128 ] && [ "$status" -lt 144 ]; then
    trap - HUP INT TERM
    ulimit -c 0
    kill "-$((status - 128))" $$
fi
exit "$status"
