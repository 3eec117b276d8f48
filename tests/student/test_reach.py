"""A receipt holds all that the answer can reach, however that was made, and nothing else.

In each example an expression must give 1. The answer uses it only for the hidden case, where the
proof cannot notice that something is missing. The word "hunter2" stands for a password.
"""

import json
import sys

import pytest

from classmate import Classmate
from forestlab.checking.packing import unpack
from forestlab.checking.receipts import cell_digest
from forestlab.grading.document import read_document
from helpers import Notebook, said, sources

SECRET = "hunter2"
ENVIRONMENT = {"T": SECRET, "LONG": f"{SECRET}-5f3a9c"}
ANSWER = """
def mean(numbers):
    if numbers[0] > 1000:
        return sum(numbers) / len(numbers) * ({})
    return sum(numbers) / len(numbers)"""
# Between examples, the kernel forgets the last one's names and modules.
FORGET = """
import importlib, shutil, sys
for _name in set(globals()) - _at_first - {"_at_first"}:
    globals().pop(_name)
import importlib, sys
for _name in [_one for _one in sys.modules if _one.startswith(("ours", "theirs"))]:
    del sys.modules[_name]
sys.dont_write_bytecode = True
importlib.invalidate_caches()"""


@pytest.fixture(scope="module", params=["own", pytest.param("colab", marks=pytest.mark.platform)])
def kernel(request, small, tmp_path_factory):
    python = sys.executable if request.param == "own" else request.getfixturevalue("colab")
    notebook = Notebook(small / "private/spread-A1/solution.ipynb")
    with Classmate(notebook, tmp_path_factory.mktemp("laptop"), python, ENVIRONMENT) as at:
        at.run_all(until="q1").run("_at_first = set(globals())")
        yield at


@pytest.fixture
def receipt_after(kernel, blank, graded):
    """Runs cells, and gives the text of a receipt that earned its mark with no cell or file."""

    def work(cells, one, files=None):
        for name, text in (files or {}).items():
            (kernel.folder / name).parent.mkdir(exist_ok=True)
            (kernel.folder / name).write_text(text)
        for cell in [FORGET, *([cells] if isinstance(cells, str) else cells)]:
            assert "Error" not in kernel.run(cell)
        for name in files or ():
            if not name.startswith(("ours", "theirs")):  # a script may go once it has run
                (kernel.folder / name).unlink()
        kernel.forget_passes().answer("q2", ANSWER.format(one))
        assert kernel.check("q2") == "q2  Correct."
        first = receipt_in(kernel.notebook)
        kernel.check("q2")
        assert receipt_in(kernel.notebook) == first
        check = kernel.notebook.cells[kernel.notebook.check_of("q2")]
        blank.cells[blank.check_of("q2")]["outputs"] = check["outputs"]
        results = graded(blank)
        assert (results["score"], sources(results)) == (1, {"receipt"}), (
            first,
            said(results, "q2"),
        )
        return first

    return work


def receipt_in(notebook):
    tokens = read_document("x.ipynb", notebook.to_bytes()).saved
    receipts = (unpack("receipt", token)[0] for token in tokens)
    return json.dumps([one for one in receipts if one.get("question") == "q2"])


NAMESPACE = "from types import SimpleNamespace\n"
DATACLASS = "from dataclasses import dataclass\n@dataclass\nclass Set:\n    k: object\n    p: str\n"
CONTAINERS = [
    ("C = {'k': 1, 'p': 'hunter2'}", "C['k']"),
    ("C = {'k': 1, 'p': 'hunter2'}", "C.get('k') * C.get('absent', 1) * ('k' in C)"),
    ("C = {'db': {'k': 1, 'p': 'hunter2'}, 'p': 'hunter2'}", "C.get('db', {})['k']"),
    ("C = {'rows': [{'k': 1, 'p': 'hunter2'}, 'hunter2']}", "C['rows'][-2]['k']"),
    ("C = (1, 'hunter2')", "C[0]"),
    ("import collections\nC = collections.OrderedDict(k=1, p='hunter2')", "C['k']"),
    ("C = {'f': lambda: 1, 'p': 'hunter2'}  # hunter2", "C['f']()"),
    ("C = dict(db=dict(f=lambda: 1, p='hunter2'))", "C['db']['f']()"),
    ("C = {}\nC['p'] = 'hunter2'\nC['db'] = {'f': abs, 'p': 'hunter2'}", "C['db']['f'](-1)"),
    ("C = {}\nC.update(f=abs, p='hunter2')\nC.update({'q': 'hunter2'})", "C['f'](-1)"),
    ("B = {'f': abs, 'p': 'hunter2'}\nC = {**B, 'q': 'hunter2'} | {'r': 'hunter2'}", "C['f'](1)"),
    ("B = {'db': {'f': abs, 'p': 'hunter2'}}\nA = B['db']\nC = A.copy()", "C['f'](1)"),
    ("C = {'f': abs, 'p': str.lower('hunter2')}", "C['f'](1)"),
    ("f, p = (lambda: 1), 'hunter2'", "f()"),
    ("C = {'a': 1, 'b': 1, 'p': 'hunter2'}\ndef b(): return C['b']", "C['a'] * b()"),
    ("C = {'n': 0, 'p': 'hunter2'}\ndef f():\n    C['n'] = 1\n    return C['n']", "f()"),
    (NAMESPACE + "C = SimpleNamespace(k=1, p='hunter2')", "C.k * getattr(C, 'absent', 1)"),
    (NAMESPACE + "C = SimpleNamespace(f=abs)\nC.p = 'hunter2'", "C.f(-1)"),
    (NAMESPACE + "B = {'f': abs, 'p': 'hunter2'}\nC = SimpleNamespace(**B)", "C.f(-1)"),
    (DATACLASS + "C = Set(1, 'hunter2')", "C.k"),
    (DATACLASS + "C = Set(lambda: 1, p='hunter2')", "C.k()"),
    ("import collections\nC = collections.namedtuple('C', 'k p')(1, 'hunter2')", "C.k"),
    ("class C:\n    half = 0.5\n    k = 2 * half\n    p = 'hunter2'", "C.k"),
    ("import os\nC = {'k': 1, 'p': os.environ['T']}", "C['k']"),
    ("import os\nC = {'f': abs, 'p': os.environ.get('T')}", "C['f'](1)"),
]
# Here more is reached than one item's name shows.
REACHED_WHOLE = [
    ("C = {'a': 0, 'b': 1}", "C['a'] + sum(C.values())"),
    ("C = {'a': 0, 'b': 1}", "C['a'] + C[chr(98)]"),
    ("C = {'a': 0, 'b': 1}", "C['a'] + eval('C[\"b\"]')"),
    ("C = {'a': 0, 'b': 1}\ndef b(): return len(C) - 1", "C['a'] + b()"),
    ("C = [5, 0]", "C[1] + (0 in C) * (5 in C)"),
    ("C = {'a': 1}\nC['f'] = lambda: C['a']", "C['f']()"),
    ("import collections\nC = collections.defaultdict(lambda: 1, a=0)", "C['a'] + C['b']"),
    ("P = [(5, 6), (0, abs)]\nC = dict(P)", "C[0](1)"),
    ("A = {'f': abs}\nB = A\nB['k'] = 1", "B['f'](1) * A['k']"),
    ("A = {'f': abs, 'n': 0}\nB = A\ndef f(): B['n'] = 1", "f() or A['n']"),
    (
        "import itertools\nn = itertools.count()\nC = {'a': next(n), 'b': [next(n), abs]}",
        "C['b'][0]",
    ),
    (
        "class K:\n    def __init__(self): self.f = self.g\n    def g(self): return self.k\n"
        "C = K()\nC.k = 1",
        "C.f()",
    ),
    ("class K:\n    @property\n    def p(self): return self.k\nC = K()\nC.k = 1", "C.p"),
    ("class C:\n    k = 1\n    @classmethod\n    def f(cls): return cls.k", "C.f()"),
    ("class C:\n    k = 1\n    def f(): return C.k", "C.f()"),
    ("C = {'a': 0, 'b': 1}\ndef f(c=C): return c['b']", "C['a'] + f()"),
    ("C = {'a': {'f': abs, 'k': 1}}\nC = C['a']", "C['f'](C['k'])"),
    ("C = {'f': abs, 'k': 1}\nC['g'] = C['k']", "C['f'](C['g'])"),
    ("C = {'f': abs, 'k': 1}\nk = [C['k'], abs]\nC['k'] = 1", "C['f'](k[0])"),
    ("C = {'f': abs}\nfor key in 'k':\n    C[key] = 1", "C['f'](C['k'])"),
    ("C = {'f': abs, 'k': 0}\nC['k'] += 1", "C['f'](C['k'])"),
    ("C = {'f': abs}\nC |= {'k': 1}", "C['f'](C['k'])"),
    ("C = [0, abs]\nC.reverse()", "C[0](1)"),
    ("C = [0, 0]\nC = C + [abs]", "C[-1](1)"),
    ("a, b = (lambda: 1), 0\na, b = b, a", "b()"),
    ("C = [0, abs]\nC = [C[-1], 0, 0]", "C[0](1)"),
    ("a, b = [abs, 1], 0\nc, d = a", "c(d)"),
    ("import enum\nclass C(enum.Enum):\n    a = enum.auto()\n    b = enum.auto()", "C.b.value - 1"),
    ("class B:\n    k = 1\nclass C(B):\n    n = 0", "C.k + C.n"),
    ("import collections\nC = collections.Counter('ab')", "C['a'] + C['z']"),
    (
        "import dataclasses\n@dataclasses.dataclass\nclass K:\n    a: object\n    b: int\n"
        "    def f(self): return self.b\nC = K(abs, 1)",
        "C.a(C.f())",
    ),
    (
        "from sklearn.linear_model import LinearRegression\n"
        "C = LinearRegression()\nC.fit([[0], [1]], [0, 1])",
        "round(C.coef_[0])",
    ),
    ("import pandas as pd\nC = pd.DataFrame({'a': [1], 'b': [0]})", "C['a'][0] + C.b[0]"),
]


@pytest.mark.parametrize(("cell", "one"), CONTAINERS)
def test_the_other_items_of_a_container_stay_behind(receipt_after, cell, one):
    assert SECRET not in receipt_after(cell, one)


@pytest.mark.parametrize(("cell", "one"), REACHED_WHOLE)
def test_what_may_be_reached_travels(receipt_after, cell, one):
    assert cell_digest(cell) in receipt_after(cell, one)


UNUSED = '''"""hunter2"""
import os, yaml
PASSWORD = "hunter2"  # hunter2
TOKEN = os.environ["T"]
CONFIG = {"k": 1, "p": "hunter2"}
CONFIG["q"] = "hunter2"
def login(password="hunter2"): return password
def one():
    # hunter2
    return CONFIG["k"]
SESSION = login(PASSWORD)
class Unused:
    p = "hunter2"
print(len(CONFIG), len("hunter2"))
if __name__ == "__main__":
    login("hunter2")
'''
MODULES = [
    (UNUSED, "import ours", "ours.one()"),
    (UNUSED, "import ours as o", "o.CONFIG['k']"),
    (UNUSED, "from ours import one, PASSWORD", "one()"),
    (UNUSED, "from ours import CONFIG", "CONFIG['k']"),
    (UNUSED, "from ours import *", "one()"),
    (UNUSED, "def f():\n    import ours\n    return ours.one()\nf()", "f()"),
    (UNUSED, "def f():\n    from ours import CONFIG\n    return CONFIG['k']\nf()", "f()"),
    ("from theirs import *\ndef f(): return one()", "import ours", "ours.f()"),
    ("import theirs\nP = 'hunter2'\ndef get(key): return 1", "import ours", "ours.get('k')"),
    ("T = {'f': abs, 'p': 'hunter2'}\nP = 'hunter2'", "from ours import T, P", "T['f'](1)"),
    ("class S:\n    k = 1\n    p = 'hunter2'", "from ours import S", "S.k"),
    (DATACLASS + "C = Set(1, 'hunter2')\ndef f(): return C.k", "import ours", "ours.f()"),
    # These need statements that set none of the names that they use.
    ("T = {}\ndef fill(t): t['k'] = 1\nfill(T)", "import ours", "ours.T['k']"),
    ("K = 0\ndef start():\n    global K\n    K = 1\n_ = start()", "import ours", "ours.K"),
    ("T = {'a': {}}\nA = T['a']\nA['k'] = 1", "import ours", "ours.T['a']['k']"),
    ("T = []\ndef add(f): T.append(f)\n@add\ndef f(): return 1", "import ours", "ours.T[0]()"),
    ("T = {}\nfor key in 'k':\n    T[key] = 1", "import ours", "ours.T['k']"),
    ("import theirs\ntheirs.CONFIG['n'] = 1", "import ours, theirs", "ours.theirs.CONFIG['n']"),
    (
        "from functools import singledispatch\n@singledispatch\ndef f(x): return 0\n"
        "@f.register\ndef _(x: int): return 1",
        "from ours import f",
        "f(5)",
    ),
    (
        "class A: pass\nclass B(A): pass\ndef f(): return len(A.__subclasses__())",
        "import ours",
        "ours.f()",
    ),
    ("def a(): return 1\ndef f(): return globals()['a']()", "import ours", "ours.f()"),
    ("try:\n    import nowhere\nexcept ImportError:\n    K = 1", "import ours", "ours.K"),
    ("K = 1\nN = K\ndel K", "import ours", "ours.N"),
    ("T = {'a': 1}\nN = T['a']\nT = [0]", "import ours", "ours.N + ours.T[0]"),
    ("T = {'a': 1, 'b': 5}\ndel T['b']", "import ours", "len(ours.T)"),
    ("T = [5, 1]\nx = T.pop(0)", "import ours", "ours.T[0]"),
    ("T = [0, 1]\nN = T[-1]\nT = [0, 0, 0]", "import ours", "ours.N"),
    ("class A: pass\nsetattr(A, 'k', 1)", "import ours", "ours.A.k"),
    ("class A: pass\nA.f = lambda self: 1", "import ours", "ours.A().f()"),
    ("class A: pass\ndef mark(one): one.k = 1\nmark(A)", "import ours", "ours.A.k"),
    ("def f(): return f.k\nf.k = 1", "import ours", "ours.f()"),
    ("for n in 'k':\n    globals()[n] = 1", "import ours", "ours.k"),
    ("exec('k = 1')", "import ours", "ours.k"),
    ("def start():\n    global K\n    K = 1\nstart()", "from ours import K", "K"),
    (
        "import random\nrandom.seed(1)\nA = random.random()\nB = random.random()",
        "import ours",
        "(0.8474 < ours.B < 0.8475)",
    ),
    (
        "import pandas as pd\nK = 0\n"
        "def f(): return len(pd.DataFrame({'a': [0, 1]}).query('a > @K'))",
        "import ours",
        "ours.f()",
    ),
    ("def a(): return 1", "import ours", "getattr(ours, chr(97))()"),
    ("Number = int\ndef f(x: Number) -> Number: return x", "import ours", "ours.f(1)"),
    ("from __future__ import annotations\ndef f(x: Nowhere): return x", "import ours", "ours.f(1)"),
    (
        "import decimal\ndecimal.getcontext().prec = 1\n"
        "def f(): return int(decimal.Decimal(9) / 7 * 2) - 1",
        "import ours",
        "ours.f()",
    ),
]


@pytest.mark.parametrize(("module", "cell", "one"), MODULES)
def test_a_module_travels_as_what_is_reached_of_it(receipt_after, module, cell, one):
    assert SECRET not in receipt_after(cell, one, {"ours.py": module, "theirs.py": UNUSED})


def test_a_package_whose_parts_register_themselves(receipt_after):
    files = {
        "ours_kit/__init__.py": "from .table import TABLE\nfrom . import plugin, private",
        "ours_kit/table.py": "TABLE = {}",
        "ours_kit/plugin.py": "from .table import TABLE\nTABLE['k'] = 1\nTABLE['p'] = 'hunter2'",
        "ours_kit/private.py": "PASSWORD = 'hunter2'",
    }
    assert SECRET not in receipt_after("import ours_kit", "ours_kit.TABLE['k']", files)


def test_a_folder_with_no_init_file(receipt_after):
    files = {"ours_folder/tools.py": UNUSED}
    assert SECRET not in receipt_after("import ours_folder.tools", "ours_folder.tools.one()", files)


OTHER_NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {},
    "cells": [
        {"cell_type": "code", "source": UNUSED, "metadata": {}, "outputs": [], "execution_count": 1}
    ],
}


@pytest.mark.parametrize(
    "cells",
    [
        ["%run tools.py"],
        ["%run -i tools.py"],
        ["name = 'tools'\n%run $name"],
        ["%run tools.py", "CONFIG = None"],  # the script's function keeps its own
        ["%run tools.py", "%run tools.py"],
        ["%%capture\n%run tools.py"],
        ["%%time\ndef one(): return 0\n%run -i tools.py"],
        ["%run tools.ipynb"],
        [f"exec({UNUSED!r})"],
        ["text = open('tools.py').read()", "exec(text)\ndel text"],
        ["with open('tools.py') as file:\n    exec(file.read(), globals())"],
        ["import pathlib\nfor path in ['tools.py']: exec(pathlib.Path(path).read_bytes())"],
        ["code = compile(open('tools.py').read(), 'tools.py', 'exec')", "exec(code)"],
        ["def load(path): exec(open(path).read(), globals())", "load('tools.py')"],
        ["def one(): return 0\nexec(open('tools.py').read())"],
        ["exec('def one(): return 0')\ndef one(): return 1"],
        ["space = {}\nexec(open('tools.py').read(), space)\none = space['one']"],
        ["space = {'k': 1, 'p': 'hunter2'}\nexec('def f(): return k', space)\none = space['f']"],
    ],
)
def test_a_helper_from_run_or_exec(receipt_after, cells):
    files = {"tools.py": UNUSED, "tools.ipynb": json.dumps(OTHER_NOTEBOOK)}
    receipt = json.loads(receipt_after(cells, "one()", files))[0]
    assert SECRET not in str(receipt)
    ran = [*cells, ANSWER.format("one()")]
    assert set(receipt["cells"]) <= set(map(cell_digest, ran)) and len(receipt["cells"]) > 1


@pytest.mark.parametrize(
    "cell", ["%run tools.py", "%run -i tools", "exec(open('tools.py').read())"]
)
def test_a_helper_beside_a_notebook_whose_outputs_are_cleared(graded, solved, cell):
    solved.before("q2", cell).answer("q2", ANSWER.format("one()"))
    results = graded({"x.ipynb": solved, "tools.py": b"K = 1\ndef one(): return K"})
    assert (results["score"], sources(results)) == (4, {"cells"})


@pytest.mark.parametrize("cell", ["%run tools.py", "exec(open('tools.py').read())"])
def test_a_helper_that_was_brought_in_before_the_set_up_cell(at_kernel, solved, graded, cell):
    with at_kernel(solved, env=ENVIRONMENT) as at:
        (at.folder / "tools.py").write_text(UNUSED)
        at.run(cell)
        at.set_up()
        at.answer("q2", ANSWER.format("one()"))
        assert at.check("q2") == "q2  Correct."
    assert SECRET not in receipt_in(solved)
    assert said(graded(solved), "q2").startswith("Correct")


@pytest.mark.parametrize(
    "cells",
    [
        ["import os\nTOKEN = os.environ['T']"],
        ["import os as system\nTOKEN = system.getenv('T')"],
        ["from os import environ\nTOKEN = environ.get('T', '').strip()"],
        ["from os import getenv\ndef read(): return getenv('T')", "TOKEN = read()"],
        ["import os\nT = os.environ['T']\nTOKEN = ['Bearer ' + T]\ndel T"],
        ["import os\nT = os.environ['T']", "TOKEN = T", "T = ''"],
        ["import os\nTOKEN = {}", "TOKEN['t'] = os.environ['T']"],
        ["import os, types\nC = types.SimpleNamespace(t=os.getenv('T'))\nTOKEN = C.t"],
        ["TOKEN = %env T"],
        ["import os\nTOKEN = os.path.expandvars('$T')"],
        ["import os\nTOKEN = dict(os.environ)"],
        ["import io, os, pandas as pd\nTOKEN = pd.read_csv(io.StringIO(os.environ['T']))"],
        [
            "import os, pandas as pd\npd.Series([1]).to_csv('k.csv')",
            "TOKEN = pd.read_csv('k.csv')\nTOKEN['t'] = os.environ['T']",
        ],
        ["import os\ndef load(): TOKEN['t'] = os.getenv('T')\nTOKEN = {}\nload()"],
        [
            "import os\nTOKEN = ''",
            "def load():\n    global TOKEN\n    TOKEN = os.getenv('T')\nload()",
        ],
        ["import os\ndef fill(one): one.append(os.getenv('LONG'))\nTOKEN = []\nfill(TOKEN)"],
        ["lines = get_ipython().getoutput('echo $LONG')\nTOKEN = lines[0]"],
        ["from ours import TOKEN"],
        ["from ours import *"],
        ["import ours\nTOKEN = ours.TOKEN"],
        ["%run ours.py"],
        ["%run -i ours.py"],
    ],
)
def test_a_value_from_the_environment_travels_as_its_statement(kernel, cells):
    (kernel.folder / "ours.py").write_text(UNUSED)
    for cell in [FORGET, *cells, "def f(): return TOKEN"]:
        assert "Error" not in kernel.run(cell)
    for asked in ("f", "TOKEN"):
        saved = gathered(kernel, asked)
        assert "TOKEN" in saved and "'TOKEN':" not in saved and SECRET not in saved


def gathered(kernel, asked):
    """The text of a receipt before its proof, which refuses one that needs the environment."""
    return kernel.run(
        "from forestlab.student.gathering.gather import Gatherer\n"
        "gatherer = Gatherer('q2', grader.workspace, grader._origins.now())\n"
        f"print(gatherer.gather([{asked!r}]), gatherer.left_out)"
    )


def test_the_env_magic_travels_as_python(kernel):
    kernel.run("TOKEN = %env T")
    assert "TOKEN = __import__('os').environ['T']" in gathered(kernel, "TOKEN")


@pytest.mark.parametrize(
    "cell",
    [
        "os.environ['THREADS'] = '1'\nk = int(pathlib.Path(os.path.join('k.txt')).read_text())",
        "def read():\n    os.environ['SEED'] = '0'\n"
        "    return int(open('k.txt').read())\nk = read()",
        "with open(os.getenv('FOLDER', '.') + '/k.txt') as file:\n    k = int(file.read())",
    ],
)
def test_a_value_that_is_not_from_the_environment_travels_as_data(receipt_after, cell):
    assert '"k": 1' in receipt_after(["import os, pathlib", cell], "k", {"k.txt": "1"})


def test_a_table_from_a_file_that_the_environment_locates_travels_as_data(receipt_after):
    cell = (
        "import os, pandas as pd\nFOLDER = os.getenv('FOLDER', '.')\n"
        "table = pd.read_csv(FOLDER + '/k.csv')\nk = int(table['k'].sum())"
    )
    assert "FOLDER" not in receipt_after(cell, "k * len(table)", {"k.csv": "k\n1\n"})
