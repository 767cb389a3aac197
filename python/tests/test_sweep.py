import json
import multiprocessing
import os
import shutil
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import cairnpack
from cairnpack import _worker

SQUARES = {"container": "box:8x8", "runs": 3, "vary": {"shape": ["square:1", "square:2"]}}

# A mesh, a drawing, a sieve analysis, units, and combinations that can't be read or poured.
STUDIES = {
    "mesh": """
        container = "box:8x7x4cm"
        units = "mm"
        part_mass = "12g"
        count = 4
        runs = 2
        seed = 18446744073709551615
        [vary]
        shape = ["bracket.stl", ["cube:2cm", "sphere:1in"], "cube:1m", "missing.stl"]
    """,
    "drawing": """
        shape = "lid.svg"
        container = "box:400x300mm"
        count = 3
        runs = 2
        [vary]
        method = ["dynamics", "deposit"]
    """,
    "sieve": """
        shape = "sphere:1mm"
        container = "cylinder:12x10mm"
        method = "deposit"
        [vary]
        scale = ["sieve.csv", "uniform:2..3"]
        runs = [1, 2]
    """,
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def tally(result):
    return result.total, result.computed, result.reused, result.failed


class Inline:
    """Runs each task at once, as `behave` says."""

    def __init__(self, behave):
        self.behave, self.count = behave, 0

    def submit(self, task, *arguments):
        future, self.count = Future(), self.count + 1
        try:
            future.set_result(self.behave(self.count, task, arguments))
        except Exception as error:
            future.set_exception(error)
        return future


@pytest.mark.filterwarnings("ignore::cairnpack.ResultWarning")
@pytest.mark.parametrize("name", STUDIES)
def test_executors_write_the_bytes_of_the_command(name, cli, root, tmp_path):
    for file in "bracket.stl", "lid.svg":
        shutil.copy(root / "examples" / file, tmp_path)
    (tmp_path / "sieve.csv").write_text("size (mm),passing (%)\n1.5,0\n2,40\n3,100\n")
    study = tmp_path / "study.toml"
    study.write_text(STUDIES[name])
    status = 1 if name == "mesh" else 0
    done = cli("sweep", study, "-o", tmp_path / "own", "--layouts", "--json", status=status)
    expected = json.loads(done.stdout)
    assert expected["computed"] >= 4

    processes = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    with ThreadPoolExecutor(3) as threads, processes:
        for folder, executor in ("none", None), ("threads", threads), ("processes", processes):
            result = cairnpack.sweep(
                study, tmp_path / folder, executor=executor, layouts=True, quiet=True
            )
            assert contents(tmp_path / folder) == contents(tmp_path / "own")
            assert result.to_dict()["combinations"] == expected["combinations"]
            assert result.computed + result.reused == expected["computed"] + expected["reused"]
            assert result.failed == expected["failed"]


def test_a_dict_is_read_as_its_file_and_gives_tables(cli, tmp_path):
    (tmp_path / "study.toml").write_text(
        'container = "box:8x8"\nreference = false\n'
        '[vary]\nshape = ["square:2", ["square:2", "disc:2"]]\nfriction = [0.25, 0.5]\nshake = [0]'
    )
    done = cli("sweep", "study.toml", "-o", "file", "--runs", 2, "--seed", 5, cwd=tmp_path)
    vary = {
        "shape": ("square:2", ["square:2", "disc:2"]),
        "friction": np.linspace(0.25, 0.5, 2),
        "shake": range(1),
    }
    study = {"vary": vary, "container": "box:8x8", "reference": False, "count": None}
    fractions = []
    result = cairnpack.sweep(study, tmp_path / "dict", runs=2, seed=5, progress=fractions.append)
    assert contents(tmp_path / "dict") == contents(tmp_path / "file")
    assert tally(result) == (8, 8, 0, 0)
    assert repr(result) == done.stdout.rstrip()
    assert fractions[-1] == 1

    for table, file in (result.runs, "runs.csv"), (result.summary, "summary.csv"):
        read = pd.read_csv(result.folder / file)
        assert list(table[0]) == list(read.columns)
        frames = (frame.dropna(axis=1, how="all") for frame in (pd.DataFrame(table), read))
        pd.testing.assert_frame_equal(*frames, rtol=1e-12, atol=0)


def test_a_shape_may_be_an_array(tmp_path):
    study = {"shape": np.array([[0, 0], [2, 0], [0, 1]]), "container": "box:6x6", "runs": 2}
    with ThreadPoolExecutor(2) as threads:
        swept = cairnpack.sweep(study, tmp_path, executor=threads)
    poured = cairnpack.pour(study["shape"], container="box:6x6", runs=2)
    assert [run.height for run in swept.runs] == [run.height for run in poured.runs]
    assert tally(cairnpack.sweep(study, tmp_path)) == (2, 0, 2, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fricton": 1}, "^there is no setting `fricton`; did you mean `friction`"),
        ({"container": None}, "^there is no container"),
        ({"vary": {"shape": "square:1"}}, "no list of values"),
        ({"vary": {"shape": {"square:1"}}}, "^shape: .* type set"),
        ({"container": 'box:8x8"\nruns = 1'}, "runs = 1"),
    ],
)
def test_a_bad_dict_is_refused(change, message, tmp_path):
    with pytest.raises(cairnpack.InputError, match=message):
        cairnpack.sweep(SQUARES | change, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_task_that_fails_is_listed_and_made_again(tmp_path):
    def behave(number, task, arguments):
        if number == 2:
            raise MemoryError("none left")
        return task(*arguments)

    executor = Inline(behave)
    with pytest.warns(cairnpack.ResultWarning):
        assert tally(cairnpack.sweep(SQUARES, tmp_path, executor=executor)) == (6, 5, 0, 1)
    assert "MemoryError: none left" in (tmp_path / "failures.csv").read_text()
    assert tally(cairnpack.sweep(SQUARES, tmp_path, executor=executor)) == (6, 1, 5, 0)
    assert executor.count == 7


def test_another_version_ends_the_sweep_and_loses_nothing(tmp_path):
    def behave(number, task, arguments):
        return task(*arguments) if number < 3 else task("0.0.1", *arguments[1:])

    with pytest.raises(cairnpack.InputError, match="a worker can't use cairnpack .* has version"):
        cairnpack.sweep(SQUARES, tmp_path, executor=Inline(behave))
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 2
    assert tally(cairnpack.sweep(SQUARES, tmp_path)) == (6, 4, 2, 0)


def test_an_unfit_executor_is_named(tmp_path):
    with pytest.raises(TypeError, match="no `submit`"):
        cairnpack.sweep(SQUARES, tmp_path, executor="tcp://127.0.0.1:8786")
    with ThreadPoolExecutor(1) as closed:
        pass
    with pytest.raises(cairnpack.InputError, match="after shutdown"):
        cairnpack.sweep(SQUARES, tmp_path, executor=closed)


def test_a_worker_prepares_a_combination_once(tmp_path, monkeypatch):
    prepared, prepare = [], _worker._native.Combination
    monkeypatch.setattr(_worker._native, "Combination", lambda p: prepared.append(p) or prepare(p))
    with ThreadPoolExecutor(2) as threads:
        result = cairnpack.sweep(SQUARES | {"friction": 0.123}, tmp_path, executor=threads)
    assert (result.computed, len(prepared)) == (6, 2)


def test_ctrl_c_keeps_the_finished_runs_and_frees_the_executor(tmp_path, request):
    # A job in the background ignores SIGINT, and OVITO's handler then crashes on it.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    # The second combination would take hours.
    study = {"container": "box:40x40", "runs": 2, "shape": "square:4"}
    answers, stopped = [], threading.Event()

    class Interrupting(ThreadPoolExecutor):
        def submit(self, task, *arguments):
            def watched():
                if len(answers) == 2:
                    os.kill(os.getpid(), signal.SIGINT)
                answers.append(task(*arguments))
                if answers[-1] is None:
                    stopped.set()
                return answers[-1]

            return super().submit(watched)

    with Interrupting(1) as executor, pytest.raises(KeyboardInterrupt):
        cairnpack.sweep(study | {"vary": {"shake": [0, 100_000]}}, tmp_path, executor=executor)
    assert stopped.is_set() and len(answers) == 3
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 2
    assert tally(cairnpack.sweep(study, tmp_path)) == (2, 0, 2, 0)
