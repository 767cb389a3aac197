"""Real schedulers and workers, each a process in a folder of its own."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

import cairnpack

STUDY = """
container = "box:90x80x70mm"
count = 12
runs = 8
[vary]
shape = ["bracket.stl", "cube:16mm"]
"""
IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "2s"}


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


class Machines:
    def __init__(self, folder):
        self.folder, self.processes, self.client = folder, [], None

    def start(self, *arguments, cwd=None, modules=None, env=None, **streams):
        """Runs a module of Python, where `modules` stand in for those that are installed."""
        own = self.folder / f"process-{len(self.processes)}"
        own.mkdir()
        for name, text in (modules or {}).items():
            (own / f"{name}.py").write_text(text)
        path = os.pathsep.join(map(str, [own, Path(cairnpack.__file__).parents[1]]))
        env = os.environ | {"PYTHONPATH": path, "DASK_TEMPORARY_DIRECTORY": str(own)} | (env or {})
        command = [sys.executable, "-m", *map(str, arguments)]
        self.processes.append(subprocess.Popen(command, cwd=cwd or own, env=env, **streams))
        return self.processes[-1]

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self.start(
            *["dask", "scheduler", "--host", "127.0.0.1", "--port", "0", "--no-dashboard"],
            *["--dashboard-address", "127.0.0.1:0", "--scheduler-file", file],
            modules={"cairnpack": "raise ImportError('a scheduler needs none')"},
        )
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def start_workers(self, count, modules=None):
        options = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        options += ["--dashboard-address", "127.0.0.1:0"]
        wanted = len(self.client.nthreads()) + count
        arguments = ["dask", "worker", self.address, *options]
        workers = [self.start(*arguments, modules=modules) for _ in range(count)]
        self.client.wait_for_workers(wanted, timeout=120)
        return workers

    def sweep(self, *arguments, study="study.toml", address=None, **options):
        return self.start(
            *["cairnpack", "sweep", study, "-o", "out", "--scheduler", address or self.address],
            *arguments,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def saved(self):
        return len(list(self.folder.glob("out/records/*/[0-9]*.json")))


def ended(process, status):
    out, err = process.communicate(timeout=300)
    assert process.returncode == status, err
    assert "Traceback" not in err
    return out, err


@pytest.fixture
def machines(tmp_path, root):
    shutil.copy(root / "examples/bracket.stl", tmp_path)
    (tmp_path / "study.toml").write_text(STUDY)
    machines = Machines(tmp_path)
    yield machines
    if machines.client:
        machines.client.close()
    for process in machines.processes:
        process.kill()
        process.communicate()


@pytest.fixture
def cluster(machines):
    machines.start_scheduler()
    return machines


def test_a_sweep_outlives_a_worker(cluster, cli, tmp_path):
    cli("sweep", "study.toml", "-o", "local", cwd=tmp_path)
    local = (tmp_path / "local/runs.csv").read_bytes()
    workers = {worker.pid: worker for worker in cluster.start_workers(2)}
    pids = cluster.client.run(os.getpid)

    sweep = cluster.sweep("--json")
    until(cluster.saved)
    busy = until(lambda: [worker for worker, own in cluster.client.processing().items() if own])
    workers[pids[busy[0]]].kill()
    assert cluster.saved() < 16
    report = json.loads(ended(sweep, 0)[0])
    assert [report[key] for key in ("total", "computed", "reused", "failed")] == [16, 16, 0, 0]
    assert len(cluster.client.nthreads()) == 1
    assert (tmp_path / "out/runs.csv").read_bytes() == local

    # Python goes on where the command ended, and leaves its client open and the cluster clean.
    study, out = tmp_path / "study.toml", tmp_path / "out"
    result = cairnpack.sweep(study, out, executor=cluster.client, runs=9, quiet=True)
    assert (result.computed, result.reused, len(result.runs)) == (2, 16, 18)
    cli("sweep", "study.toml", "-o", "local", "--runs", 9, cwd=tmp_path)
    assert (out / "runs.csv").read_bytes() == (tmp_path / "local/runs.csv").read_bytes()
    until(lambda: not cluster.client.who_has())


def test_ctrl_c_and_a_lost_scheduler_keep_the_finished_runs(cluster, tmp_path):
    # The taps would take hours.
    study = 'shape = "square:4"\ncontainer = "box:40x40"\nruns = 1\n[vary]\n'
    (tmp_path / "slow.toml").write_text(study + "shake = [0, 100000]")
    cluster.start_workers(2)

    def executing():
        return sum(cluster.client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    sweep = cluster.sweep(study="slow.toml")
    until(lambda: cluster.saved() and executing())
    sweep.send_signal(signal.SIGINT)
    assert "interrupted: kept 1 of 2 runs" in ended(sweep, 130)[1]
    until(lambda: not executing())

    (tmp_path / "out/runs.csv").unlink()
    sweep = cluster.sweep(study="slow.toml", env=IMPATIENT)
    until(executing)
    cluster.client.close()
    cluster.scheduler.kill()
    assert "sweep again to go on" in sweep.communicate(timeout=300)[1]
    assert sweep.returncode == 2
    assert len((tmp_path / "out/runs.csv").read_text().splitlines()) == 2


def test_missing_and_unfit_workers_are_named(cluster, tmp_path):
    assert "has no workers; start some with" in ended(cluster.sweep(env=IMPATIENT), 2)[1]
    for module, has in [
        ("raise ImportError", "no cairnpack"),
        ("__version__ = '0.0.1'", "cairnpack 0.0.1"),
    ]:
        [worker] = cluster.start_workers(1, {"cairnpack": module})
        [address] = cluster.client.nthreads()
        assert f"the worker at {address} has {has}; install" in ended(cluster.sweep(), 2)[1]
        worker.kill()
        until(lambda: not cluster.client.nthreads())
    assert not (tmp_path / "out").exists()


def test_a_missing_scheduler_or_extra_is_named(machines, cli, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        sweep = machines.sweep(address=address, env=IMPATIENT)
        assert f"no Dask scheduler answers at {address}" in ended(sweep, 2)[1]

        sweep = machines.sweep(address=address, modules={"distributed": "raise ImportError"})
        assert 'pip install "cairnpack[dask]"' in ended(sweep, 2)[1]
        done = cli(
            "sweep", "study.toml", "-o", "out", "--scheduler", address, cwd=tmp_path, status=2
        )
        assert "only the Python package's command" in done.stderr
    assert not (tmp_path / "out").exists()
