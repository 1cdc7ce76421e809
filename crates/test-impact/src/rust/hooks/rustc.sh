#!/bin/sh
# Cargo calls this for the workspace's own crates alone, and keeps what it builds apart from the
# usual build. So both share the dependencies, and the user's flags stay as they are.
own=$SBST_RUSTC_WRAPPER quiet=${0%/*}/quiet.o
unset SBST_RUSTC_WRAPPER

# A program that is told of no place for its profile would leave it in the working folder.
case " $* " in *" --target "*) quiet= ;; esac
if [ -f "$quiet" ]; then
    set -- "$@" -C "link-arg=$quiet" -C link-arg=-Wl,--defsym=__llvm_profile_filename=SBST_NOWHERE
fi
exec ${own:+"$own"} "$@" -C instrument-coverage
