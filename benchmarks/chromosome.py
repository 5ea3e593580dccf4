"""Time and peak memory (Linux) of scanning one long record from a file.

uv run python benchmarks/chromosome.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import pssm_teach as pt

SCAN = """
import pathlib, sys, time, pssm_teach as pt
scores = pt.background_pseudocounts(pt.datasets.abre()).log_odds()
start = time.perf_counter()
hits = pt.scan(scores, pathlib.Path(sys.argv[1]))
seconds, peak = time.perf_counter() - start, open('/proc/self/status').read().split('VmHWM:')[1].split()[0]
print(f'{len(hits):,} hits in {seconds:.2f} s, peak {int(peak) * 1024 / 1e6:.0f} MB')
"""

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chromosome.fa")
        for megabases in (25, 250):
            with path.open("w") as file:
                file.write(">chromosome\n")
                for _ in range(megabases):
                    text = pt.DNA.decode(rng.integers(4, size=10**6))
                    file.writelines(text[at : at + 80] + "\n" for at in range(0, len(text), 80))
            print(f"{megabases} Mb:", flush=True)
            subprocess.run([sys.executable, "-c", SCAN, path], check=True)
