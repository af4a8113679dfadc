"""What an answer cannot reach. Each probe runs in a scratch cell and prints how it fared."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from functools import partial

import psutil
import pytest

from slmcourse._content import content_root, package_folder
from slmcourse._sandbox import workers

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="workers are confined on Linux only"
)


def probe(room, student, attempts):
    """Hand in a notebook that tries each expression."""
    lines = ["import os, socket, subprocess, sys, time"]
    for name, expression in attempts.items():
        lines += ["try:", f"    {expression}", f"    print('{name} succeeded')"]
        lines += ["except Exception:", f"    print('{name} denied')"]
    notebook = room.notebook()
    notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": "\n".join(lines)})
    room.hand_in(student, notebook)


def outcomes(room, student):
    cells = json.loads(room.course.autograded(student, room.id).read_bytes())["cells"]
    return dict(line.split() for line in cells[-1]["outputs"][0]["text"].splitlines())


def skip_unless_confinable(room):
    with workers.Workers(room.assignment) as pool:
        missing = pool.unconfined()
    if missing and not os.environ.get("SLM_REQUIRE_SANDBOX"):
        pytest.skip(f"this system cannot confine {missing}")
    assert not missing


def without(monkeypatch, **mechanisms):
    monkeypatch.setattr(workers, "Mechanisms", partial(workers.Mechanisms, **mechanisms))


def test_an_answer_reaches_only_the_libraries_and_its_own_folder(classroom, tmp_path, monkeypatch):
    skip_unless_confinable(classroom)
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "secret")
    course = classroom.course
    classroom.hand_in("neighbour")
    secrets = {
        "tasks": course.tasks_file(classroom.id),
        "neighbour": course.submitted("neighbour", classroom.id) / f"{classroom.id}.ipynb",
        "gradebook": course.gradebook,
        "seed": course.private / "seed",
        "library": package_folder("slmlib") / "losses.py",
        "packaged": content_root() / "solutions" / classroom.id / "tasks.py",
        "environment": f"/proc/{os.getpid()}/environ",
    }
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
    ):
        datagrams.bind(("127.0.0.1", 0))
        denied = {name: f"open({str(path)!r}, 'rb').read()" for name, path in secrets.items()} | {
            "write": f"open({str(tmp_path / 'escaped')!r}, 'w')",
            "truncate": f"os.truncate({str(course.gradebook)!r}, 0)",
            "write-library": "open(np.__file__, 'a')",
            "other-folders": "os.listdir('..')",
            "connect": f"socket.create_connection({listener.getsockname()}, 1)",
            "datagram": f"socket.socket(type=2).sendto(b'x', {datagrams.getsockname()})",
            "variable": "os.environ['INSTRUCTORS_TOKEN']",
            "program": "subprocess.run([sys.executable, '-c', ''])",
            "signal": f"os.kill({os.getpid()}, 0)",
            "slmlib": "import slmlib",
            "slmcourse": "import slmcourse.tasks",
            "large-file": "os.truncate(os.open('big', os.O_CREAT | os.O_WRONLY), 2**30)",
        }
        allowed = {
            "own-folder": "open('mine', 'w').write('x'); os.mkdir('d'); os.rename('mine', 'd/mine')",
            "temporary-file": "import tempfile; tempfile.NamedTemporaryFile().write(b'x')",
            "new-import": "import sklearn.metrics, sqlite3, decimal",
            "data": "datasets.credit_default(); datasets.mutag()",
        }
        probe(classroom, "prober", denied | allowed)
        assert "Not confined" not in classroom.grade("--require-sandbox").err
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    expected = dict.fromkeys(denied, "denied") | dict.fromkeys(allowed, "succeeded")
    assert outcomes(classroom, "prober") == expected
    assert not (tmp_path / "escaped").exists()
    assert classroom.points("prober") == classroom.points("neighbour") == classroom.full


@pytest.mark.parametrize("namespaces", [True, False])
def test_local_sockets_and_file_permissions_are_out_of_reach(classroom, monkeypatch, namespaces):
    skip_unless_confinable(classroom)
    without(monkeypatch, namespaces=namespaces)
    target = classroom.course.tasks_file(classroom.id)
    before = target.stat()
    with (
        tempfile.TemporaryDirectory() as folder,  # a socket's path must be short
        socket.create_server(f"{folder}/stream", family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        datagrams.bind(f"{folder}/datagrams")
        udp.bind(("127.0.0.1", 0))
        denied = {
            "stream": f"socket.socket(socket.AF_UNIX).connect('{folder}/stream')",
            "pair": f"socket.socketpair(type=2)[0].sendto(b'x', '{folder}/datagrams')",
            "udp": f"socket.socket(type=2).sendto(b'x', {udp.getsockname()})",
            "memory-file": "os.memfd_create('x')",
        }
        harmless = {
            "mode": f"os.chmod({str(target)!r}, 0)",
            "dates": f"os.utime({str(target)!r}, (0, 0))",
            "own-copy": "open('a', 'w').close(); import shutil; shutil.copy2('a', 'b')",
            "pipe": "import multiprocessing; multiprocessing.Pipe()",
        }
        probe(classroom, "prober", denied | harmless)
        classroom.grade()
    expected = dict.fromkeys(denied, "denied") | dict.fromkeys(harmless, "succeeded")
    assert outcomes(classroom, "prober") == expected
    assert (target.stat().st_mode, target.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_processes_and_disk_space_are_limited(classroom):
    (classroom.root / "course.toml").write_text("[limits]\nprocesses = 3\nfile_mb = 1")
    start = "def logistic_hessian(*args):\n    import os, time\n    for i in range(6):\n        "
    end = "\n    time.sleep(5)"
    classroom.hand_in("forks", logistic_hessian=start + "os.fork() or time.sleep(5)" + end)
    classroom.hand_in(
        "fills", logistic_hessian=start + "open(str(i), 'w').write('x' * 10**6)" + end
    )
    classroom.grade()
    for student, reason in {"forks": "more than 3 processes", "fills": "more than 1 MB"}.items():
        assert classroom.points(student) == classroom.full | {"logistic_hessian": 0}
        assert reason in classroom.feedback(student)


def test_what_quick_code_leaves_behind_is_not_blamed_on_a_later_answer(classroom):
    (classroom.root / "course.toml").write_text("[limits]\nprocesses = 2\nfile_mb = 1")
    leftovers = {
        "forks": "[os.fork() or time.sleep(60) for _ in range(2)]",
        "fills": "[open(str(i), 'w').write('x' * 10**6) for i in range(2)]",
    }
    slow = classroom.answers["logistic_hessian"].replace("    return", "    pause(); return")
    slow += "\npauses = [0.4]\ndef pause(): time.sleep(pauses.pop() if pauses else 0)"
    for name, line in leftovers.items():
        scratch = f"import os, time\n{line}\n{classroom.answers['sigmoid']}"
        classroom.hand_in(name, sigmoid=scratch, logistic_hessian=slow)
    classroom.grade()
    for name in leftovers:
        assert classroom.points(name) == classroom.full
        assert "in line 2 of the cell sigmoid" in " ".join(classroom.record(name).repairs)


@pytest.mark.parametrize("namespaces", [True, False])
def test_no_process_outlives_its_submission(classroom, monkeypatch, namespaces):
    without(monkeypatch, namespaces=namespaces)
    name = f"left-{os.getpid()}"
    rename = f"__import__('ctypes').CDLL(None).prctl(15, b'{name}')"
    daemon = f"os.fork() or (os.setsid(), {rename}, os.fork() and os._exit(0), time.sleep(60))"
    probe(classroom, "daemon", {"daemon": daemon + "; time.sleep(0.3)"})
    classroom.grade()
    assert outcomes(classroom, "daemon") == {"daemon": "succeeded"}
    assert not [
        process for process in psutil.process_iter(["name"]) if process.info["name"] == name
    ]


def test_time_spent_waiting_for_a_core_is_not_charged(classroom):
    (classroom.root / "course.toml").write_text("[limits]\ntask_seconds = 1")
    core = min(os.sched_getaffinity(0))
    # A quarter of a second of work, at a low priority, on a core that another process keeps busy.
    slow = f"""
import os, time
os.sched_setaffinity(0, [{core}])
def work():
    os.nice(9)
    began, start = time.monotonic(), time.process_time()
    while time.process_time() - start < 0.25: pass
    print('waited', time.monotonic() - began > 1)
    return lambda z: 1 / (1 + np.exp(-z))
sigmoid = work()"""
    classroom.hand_in("patient", sigmoid=slow)
    hog = f"import os, time\nos.setsid()\nos.sched_setaffinity(0, [{core}])\n"
    hog += "while time.process_time() < 30: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", hog]) for _ in range(5)]
    try:
        classroom.grade()
    finally:
        for process in hogs:
            process.kill()
            process.wait()
    assert "waited True" in classroom.course.autograded("patient", classroom.id).read_text("utf-8")
    assert classroom.points("patient") == classroom.full


@pytest.mark.parametrize("fork", [True, False], ids=["an old kernel", "no fork either"])
def test_grading_works_where_nothing_can_be_confined(classroom, monkeypatch, fork):
    without(monkeypatch, fork=fork, landlock=False, seccomp=False, namespaces=False)
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "secret")
    attempts = {"slmlib": "import slmlib", "variable": "os.environ['INSTRUCTORS_TOKEN']"}
    probe(classroom, "prober", attempts)
    classroom.hand_in(
        "crasher", logistic_hessian="def logistic_hessian(*a): __import__('os').abort()"
    )

    refusal = classroom.slm("grade", classroom.id, "--require-sandbox")
    assert refusal.code == 1
    assert "cannot confine the files" in refusal.err
    assert not (classroom.root / "autograded").exists()

    assert classroom.grade().err.count("Not confined") == 1
    assert outcomes(classroom, "prober") == dict.fromkeys(attempts, "denied")
    assert classroom.points("prober") == classroom.full
    assert classroom.points("crasher") == classroom.full | {"logistic_hessian": 0}
    assert "crashed Python" in classroom.feedback("crasher")
