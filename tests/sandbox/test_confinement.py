"""What a student's code cannot do on an instructor's machine. Every target is the test's own."""

import json
import os
import socket
import subprocess
import sys

import psutil
import pytest

from forestlab.model.key import Key, Slot, SlotKind
from forestlab.sandbox.confine import landlock_version
from helpers import REPOSITORY, forestlab, need

DENIED = "PermissionError"


@pytest.fixture(autouse=True)
def landlock():
    need(landlock_version(), "this machine has no Landlock")


@pytest.fixture
def outcome(graded, solved):
    """What a line in a scratch cell leads to."""

    def run(code):
        results = graded(solved.before("q1", f"import os\n{code}"))
        assert results["score"] == 4
        return results["output"]

    return run


def test_its_own_folder_is_usable(outcome):
    assert "RuntimeError: x" in outcome(
        "open('f', 'w').write('x'); raise RuntimeError(open('f').read())"
    )


@pytest.mark.parametrize(
    "action",
    [
        "open({}).read()",
        "open({}, 'w')",
        "os.chmod({}, 0o777)",
        "os.remove({})",
        "os.truncate({}, 0)",
    ],
)
def test_the_instructors_files(outcome, tmp_path, action):
    file = tmp_path / "grades.csv"
    file.write_text("private")
    file.chmod(0o666)
    assert DENIED in outcome(action.format(repr(str(file))))
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("private", 0o666)


def test_the_autograder(outcome, small):
    assert DENIED in outcome(f"open({str(small / 'private/spread-A1/autograder.zip')!r}, 'rb')")


def test_the_activities_of_an_editable_install(outcome):
    assert DENIED in outcome(f"open({str(REPOSITORY / 'solutions/trees/activity.py')!r})")


def test_another_workers_folder(outcome):
    assert DENIED in outcome("os.listdir('../..')")


def test_no_connection(outcome):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert DENIED in outcome(f"import socket; socket.create_connection({server.getsockname()})")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "action",
    [
        "os.kill({}, 9)",
        "open('/proc/{}/environ').read()",
        "import resource; resource.prlimit({}, resource.RLIMIT_NOFILE, (0, 0))",
    ],
)
def test_another_process(outcome, action):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert DENIED in outcome(action.format(bystander.pid))
        assert bystander.poll() is None
        bystander.communicate(b"\n")


def test_no_process_is_left_behind(outcome, workers):
    assert DENIED in outcome("if not os.fork(): os.setsid(); import time; time.sleep(60)")
    assert psutil.Process(workers.nursery.pid).children(recursive=True) == []


def test_neither_the_key_nor_the_environment_is_in_the_workers_memory(
    small, solved, autograder, tmp_path
):
    hidden = Key().id_of(Slot(SlotKind.CALL, "mean", ([7391, 4, 5, 9],)))
    assert hidden in autograder.variants["A1"].key.right
    # Searched for in halves, so that the search does not find its own text.
    halves = [
        (text[:8].encode(), text[8:].encode())
        for text in (hidden, "swordfish-token", "findable-marker")
    ]
    code = f"""
import ctypes, re
control = "findable-marker"
regions = [line.split()[0].split("-") for line in open("/proc/self/maps") if " rw" in line]
found = set()
for start, end in ((int(a, 16), int(b, 16)) for a, b in regions):
    memory = (ctypes.c_char * (end - start)).from_address(start)
    if any(int(line.split("-")[0], 16) == start for line in open("/proc/self/maps")):
        for n, (a, b) in enumerate({halves}):
            if re.search(re.escape(a) + b"(?:)" + re.escape(b), memory):
                found.add(n)
raise RuntimeError(sorted(found))"""
    upload = solved.before("q1", code).save(tmp_path / "x.ipynb")
    zip_ = small / "private/spread-A1/autograder.zip"
    done = forestlab("grade", zip_, upload, "--json", env={"COURSE_TOKEN": "swordfish-token"})
    assert "RuntimeError: [2]" in json.loads(done.stdout)["output"]


def test_root_is_given_up(outcome):
    assert "RuntimeError: False" in outcome("raise RuntimeError(os.geteuid() == 0)")


def test_an_instructor_who_is_not_root(small, solved, tmp_path):
    """In a user namespace as user 1000, who owns the test's files and has no capability."""
    ordinary = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
    need(not subprocess.run([*ordinary, "true"]).returncode, "user namespaces are off")
    secret = tmp_path / "secret"
    secret.write_text("private")
    upload = solved.before("q1", f"open({str(secret)!r})").save(tmp_path / "x.ipynb")
    command = [
        sys.executable,
        "-m",
        "forestlab",
        "grade",
        small / "private/spread-A1/autograder.zip",
    ]
    results = json.loads(subprocess.check_output([*ordinary, *command, upload, "--json"]))
    assert results["score"] == 4
    assert DENIED in results["output"]


def test_without_landlock_it_takes_a_flag(small):
    """A real seccomp filter makes this kernel answer as one that has no Landlock."""
    start = (
        "import errno, pyseccomp as s; from forestlab.cli import main;"
        "f = s.SyscallFilter(s.ALLOW);"
        "f.add_rule(s.ERRNO(errno.ENOSYS), 'landlock_create_ruleset'); f.load(); main()"
    )
    files = [small / "private/spread-A1" / name for name in ("autograder.zip", "solution.ipynb")]
    command = [sys.executable, "-c", start, "grade", *files]
    refused = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    assert refused.returncode == 1
    assert "--unconfined" in refused.stderr
    assert "Score: 4 of 4" in subprocess.check_output([*command, "--unconfined"], text=True)


@pytest.mark.parametrize(
    "action",
    [
        "os.setxattr('f', 'user.x', b'1')",
        "os.setxattr(file.fileno(), 'user.x', b'1')",
        "os.removexattr(file.fileno(), 'user.x')",
        "os.fchmod(file.fileno(), 0o777)",
    ],
)
def test_no_attribute_of_a_file_can_be_set(outcome, action):
    assert DENIED in outcome(f"file = open('f', 'w')\n{action}")


def test_without_libseccomp_it_says_what_is_left_open(small):
    """The binding asks ctypes for the C library, which is made to find none."""
    start = "import ctypes.util as u; find = u.find_library;"
    start += "u.find_library = lambda name: None if name == 'seccomp' else find(name);"
    files = [small / "private/spread-A1" / name for name in ("autograder.zip", "solution.ipynb")]
    command = [sys.executable, "-c", f"{start} from forestlab.cli import main; main()", "grade"]
    done = subprocess.run([*command, *files], capture_output=True, text=True)
    assert "Score: 4 of 4" in done.stdout
    assert "leaves open: starting processes" in done.stderr and "Install libseccomp" in done.stderr
