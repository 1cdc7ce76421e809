"""The peer's side of isa.py, which needs a Python of its own: it runs up to a named stage."""

import json
import sys
import time
from pathlib import Path

from instancespace.instance_space import instance_space_from_files


def main(metadata: str, options: str, last_stage: str) -> None:
    space = instance_space_from_files(Path(metadata), Path(options))
    seconds, outputs, start = {}, {}, time.process_time()
    for stage, output in space.run_iter():
        name, now = stage.__name__.removesuffix("Stage"), time.process_time()
        seconds[name], outputs[name], start = now - start, output, now
        if name == last_stage:
            break
    selected = [str(name) for name in outputs["Sifted"].feat_labels]
    error = float(outputs["Pilot"].error) if "Pilot" in outputs else None
    print(json.dumps({"seconds": seconds, "selected": selected, "error": error}))


if __name__ == "__main__":
    main(*sys.argv[1:])
