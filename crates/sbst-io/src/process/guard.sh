# Waits for the end of its input, and then ends the processes that its output file lists on its
# first line: a process group as minus its number, or all that have a mark in their environment.
read -r _
read -r targets <&1
[ -n "$targets" ] || exit 0

send() {
    for target in $targets; do
        case $target in
        -*) kill -s "$1" -- "$target" ;;
        *)
            for file in $(grep -lsF -e "$target=" /proc/[0-9]*/environ); do
                file=${file#/proc/}
                kill -s "$1" "${file%/environ}" && found=yes
            done
            ;;
        esac
    done
}

# Programs such as git remove their locks on SIGTERM.
found=
send TERM
case $found$targets in yes* | *-*) sleep 0.2 ;; *) exit 0 ;; esac
# A process may start another between the search and the signal.
for _ in 1 2 3 4 5; do
    found=
    send KILL
    [ -n "$found" ] || break
done
