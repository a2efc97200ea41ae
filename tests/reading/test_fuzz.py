import os
import subprocess
import sys
from pathlib import Path


def test_any_file_gives_a_sound_table_or_a_plain_refusal(tmp_path):
    script = Path(__file__).with_name("fuzz.py")
    run = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(script.parents[2]), "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
