"""Ctrl-C, progress and the GIL. The pour and the nesting would far outlast the timeout."""

import json
import signal
import subprocess
import sys
import threading

import pytest

import cairnpack

PATIENCE = 60
ENDLESS = {
    "pour": "'cube:1', container='box:40x40x40', runs=1000",
    "nest": "'ngon:5x1:30', strip=5, time=3600, output='best.json'",
    "scatter": "region=(0, 0, 3e4, 3e4)",
}


def start(*arguments, cwd):
    # A shell leaves SIGINT ignored in what it starts in the background.
    return subprocess.Popen(
        [sys.executable, *arguments],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def interrupt(child):
    try:
        child.send_signal(signal.SIGINT)
        return child.communicate(timeout=PATIENCE)
    finally:
        child.kill()


@pytest.mark.parametrize("command", ENDLESS)
def test_ctrl_c_raises_and_leaves_the_module_usable(command, tmp_path):
    program = f"""
import cairnpack, functools
begun = functools.cache(lambda: print("begun", flush=True))
try:
    cairnpack.{command}({ENDLESS[command]}, progress=lambda done: begun())
except KeyboardInterrupt:
    print("then", cairnpack.pour("disc:1", container="box:4x4", count=2).count.max)
"""
    child = start("-c", program, cwd=tmp_path)
    assert child.stdout.readline() == "begun\n"
    printed, said = interrupt(child)
    assert (child.returncode, said) == (0, "")
    assert float(printed.removeprefix("then")) == 2
    if command == "nest":
        assert len(cairnpack.Layout.read(tmp_path / "best.json")) == 30


def test_ctrl_c_ends_the_command_with_the_finished_runs(tmp_path):
    study = 'shape = "cube:1"\ncontainer = "box:3x3x3"\nruns = 100000\n'
    (tmp_path / "study.toml").write_text(study)
    line = "-m cairnpack sweep study.toml -o out --layouts --json"
    child = start(*line.split(), cwd=tmp_path)
    while child.poll() is None and not any((tmp_path / "out").glob("*/**/*.json")):
        threading.Event().wait(0.05)
    printed, said = interrupt(child)
    assert (child.returncode, json.loads(printed)["interrupted"]) == (130, True)
    assert said.startswith("interrupted: kept") and "Traceback" not in said


def test_progress_rises_to_one():
    seen = []
    cairnpack.pour("cube:1", container="box:4x4x4", runs=4, progress=seen.append)
    assert seen == sorted(set(seen)) and seen[0] > 0 and seen[-1] == 1
    with pytest.raises(cairnpack.InputError):
        cairnpack.pour("cube:1", progress=lambda _: pytest.fail("nothing was done"))


def test_other_threads_run_meanwhile_and_progress_can_stop_the_work():
    begun, answered = threading.Event(), threading.Event()

    def meanwhile():
        begun.wait()
        answered.set()

    def progress(_):
        if answered.is_set():
            raise LookupError("enough")
        begun.set()

    # Python then switches threads only where the GIL is given up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=meanwhile, daemon=True).start()
        with pytest.raises(LookupError, match="enough"):
            cairnpack.nest("ngon:5x1:30", strip=5, time=PATIENCE, progress=progress)
    finally:
        sys.setswitchinterval(interval)
