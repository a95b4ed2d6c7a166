import os
import subprocess
import sys
import zipfile

from tests.support.campaigns import write_campaign
from tests.support.programs import ROOT


def test_wheel_holds_the_whole_package_and_runs_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(tmp_path / "site")
    files = (path for path in (ROOT / "mteval").rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert packed == {path.relative_to(ROOT).as_posix() for path in files}

    program = "import mteval.cli; print(mteval.__file__); mteval.cli.main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "create", write_campaign(tmp_path)],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stdout.startswith(str(tmp_path / "site"))
    assert "It needs 24 judgments" in result.stdout
