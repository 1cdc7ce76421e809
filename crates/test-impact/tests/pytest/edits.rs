//! Which tests each kind of edit selects. Those that really fail must be among them.

use std::fs;

use crate::{Project, names, selected};

const ALL: &str = "*";
const CART: &str = "shop/cart.py";
const RATES: &str = "shop/rates.py";
const PRINTER: &str = "shop/printer.py";
const STOCK: &str = "shop/stock.py";
const TESTS: &str = "tests/test_cart.py";
const CATALOGUE: &str = "label[1] label[2] worth[1] worth[2] size";

/// A file, a text in it, what replaces that, and the tests that are then selected.
type Edit = (&'static str, &'static str, &'static str, &'static str);

const HARMLESS: &[Edit] = &[
    (CART, "# Prices are net.", "# Prices are net,\n\n        # as ever.", ""),
    (CART, "sum(self.prices) * (100 + VAT) // 100", "(\n sum(self.prices,)*(100+VAT)//100)", ""),
    (CART, "\"EUR\"", "'EUR'", ""),
    (CART, "Puts an article in.", "Adds an article.", ""),
    (CART, "A cart.", "A basket.", ""),
    (CART, "", "def unused():\n    return 1\n", ""),
    ("README.md", "Notes", "Words", ""),
    ("setup.cfg", "100", "120", ""),
    ("setup.cfg", "shop", "store", ALL),
    ("release.py", "", "print('never imported')\n", ""),
    (TESTS, "", "def test_new():\n    assert Cart().currency\n", "new"),
    ("tests/test_more.py", "", "import os\ndef test_more():\n    pass\n", "more"),
];

const BREAKING: &[Edit] = &[
    // What is entered.
    (CART, "// 100", "// 10", "total"),
    (
        CART,
        "if len(self.prices) > 100:\n            raise",
        "if len(self.prices) > 100:\n            pass\n        raise",
        "full",
    ),
    (TESTS, "== 12", "== 13", "total"),
    (TESTS, "@pytest.mark.skip(reason=\"later\")\n", "", "skipped"),
    (RATES, "lambda: 4", "lambda: 5", "fee"),
    // What is named.
    (CART, "LIMIT = 3", "LIMIT = 4", "full"),
    (RATES, "VAT = 20", "VAT = 50", "total"),
    (CART, "import VAT", "import WIDTH as VAT", "total"),
    (CART, "count=1", "count=2", "total full"),
    (CART, "currency = \"EUR\"", "currency = __bool__ = lambda self: False", "total full empty"),
    (
        CART,
        "    def total(",
        "    def __len__(self):\n        return 0\n\n    def total(",
        "total full empty",
    ),
    (CART, "    pass\n", "    def visit_pen(self):\n        return 1\n", "visit"),
    (CART, "Shouter(Visitor)", "Shouter", "visit"),
    (CART, "Greets.", "Waves.", "doc"),
    (RATES, "MARGIN = 1", "MARGIN = 2", "evaluated"),
    ("shop/payments.py", "fee = 3", "fee = 4", "plugin"),
    ("shop/units.py", "12", "13", "measure[dozen] source[1] source[2]"),
    (STOCK, "def deliver", "@abc.abstractmethod\n    def deliver", "supplier"),
    // What runs once for many tests.
    (CART, "\"hello\"", "\"hi\"", "welcome_first welcome_second"),
    ("tests/conftest.py", "upper", "lower", "welcome_first welcome_second"),
    (RATES, "return 5", "return 6", "rate[1] rate[2]"),
    (RATES, "\"near\": 1", "\"near\": 2", "zones[1] zones[2]"),
    (RATES, "[\"new\"]", "[\"old\"]", "label[1] label[2]"),
    (RATES, "return 6", "return 7", "worth[1] worth[2]"),
    (RATES, "self.size = 2", "self.size = 3", CATALOGUE),
    (RATES, "return 9", "return 8", "width"),
    ("shop/payments.py", "(\"card\")", "(\"cash\")", "pay plugin"),
    ("shop/payments.py", "", "@method(\"card\")\ndef by_cheque():\n    return 0\n", "pay plugin"),
    ("shop/late.py", "1 / 1", "1 / 0", "late[1] late[2]"),
    (STOCK, "\"bolt\"", "\"\"", "tardy[1] tardy[2]"),
    (STOCK, "def spare_part", "def other_part", "tardy[1] tardy[2]"),
    (STOCK, "return 4", "return 5", "shelves[1] shelves[2] store[1] store[2]"),
    (STOCK, "return 14", "return 15", "delay[1] delay[2]"),
    (STOCK, "return 8", "return 9", "price[1] price[2]"),
    (STOCK, "return 3", "return 4", "weight[1] weight[2]"),
    (STOCK, "return 2", "return 1", "room[1] room[2]"),
    (STOCK, "return []", "OPTIONS.update(sorted=False)\n    return []", "listing options"),
    // What lies outside the test's own thread and code.
    (PRINTER, "\"SHOP\"", "\"STORE\"", "child"),
    (PRINTER, "print(banner())", "print()", "child"),
    (PRINTER, "2 * number", "number", "pool"),
    (PRINTER, "\"woven\"", "\"torn\"", "thread"),
    ("tests/data/stock.txt", "7", "8", "file"),
    ("tests/data/more.txt", "", "1", "folder"),
    ("tests/closed.flag", "", "1", "absent[closed]"),
    ("shop/units.py", "12", "12  # or so", "source[1] source[2]"),
    // What nobody names.
    (TESTS, "", "@pytest.fixture\ndef welcome():\n    return ''\n", "welcome_first welcome_second"),
    ("tests/conftest.py", "", "@pytest.fixture(autouse=True)\ndef trap():\n    1 / 0\n", ALL),
    ("tests/conftest.py", "", "def pytest_runtest_call():\n    1 / 0\n", ALL),
    (RATES, "VAT = 20\n", "VAT = 20\nos.environ[\"SHOP_REGION\"] = \"south\"\n", ALL),
    ("pytest.ini", "pythonpath = .", "pythonpath = .\nusefixtures = missing", ALL),
];

fn check(project: &Project, edits: &[Edit], breaks: bool) {
    let mut wrong = Vec::new();
    for &(name, old, new, expected) in edits {
        let original = fs::read(project.path(name));
        project.edit(name, old, new);
        let outcome = project.tests().select().unwrap();
        let (chosen, failing) =
            (selected(&outcome), if breaks { project.failing() } else { names("") });
        let is_right =
            if expected == ALL { chosen.len() == outcome.total } else { chosen == names(expected) };
        if !is_right || !failing.is_subset(&chosen) || failing.is_empty() == breaks {
            wrong.push(format!(
                "{new:?} selects {chosen:?} and breaks {failing:?}. {}",
                outcome.summary()
            ));
        }
        match original {
            Ok(bytes) => fs::write(project.path(name), bytes).unwrap(),
            Err(_) => fs::remove_file(project.path(name)).unwrap(),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn check_all(python: &str) {
    let project = Project::recorded(python, &[]);
    check(&project, HARMLESS, false);
    check(&project, BREAKING, true);
}

#[test]
#[ignore = "needs pytest"]
fn each_kind_of_edit_selects_its_tests() {
    check_all("python3");
}

#[test]
#[ignore = "needs Python 3.14 with pytest, at SBST_PYTHON_3_14"]
fn each_kind_of_edit_selects_its_tests_on_python_3_14() {
    check_all(&std::env::var("SBST_PYTHON_3_14").expect("SBST_PYTHON_3_14 is set"));
}

/// An edit to a function, to a shared fixture, to a cached result and to a child's code.
fn samples() -> Vec<Edit> {
    let is_sample =
        |edit: &&Edit| ["// 100", "\"hello\"", "return 5", "\"SHOP\""].contains(&edit.1);
    BREAKING.iter().filter(is_sample).copied().collect()
}

#[test]
#[ignore = "needs pytest"]
fn what_a_library_loads_once_counts_for_later_tests() {
    let project = Project::new("python3", &["tests/test_page.py"]);
    let library = "import importlib, pathlib\ncache, tables = {}, []\n\
        def render(name):\n    \
            return cache.get(name) or cache.setdefault(name, pathlib.Path(name).read_text())\n\
        def route():\n    \
            tables or tables.append(importlib.import_module('shop.routes').HOME)\n    \
            return tables[0]\n";
    let tests = "import sys\nsys.path.append('site-packages')\nfrom engine import render, route\n\
        def test_one():\n    assert render(route()) == 'a'\n\
        def test_two():\n    assert render(route()) == 'a'\n";
    fs::create_dir(project.path("site-packages")).unwrap();
    project.edit("site-packages/engine.py", "", library);
    project.edit("tests/test_page.py", "", tests);
    project.edit("shop/routes.py", "", "HOME = 'page'\n");
    project.edit("page", "", "a");
    assert!(project.tests().run().unwrap().passed);
    let edits = [("page", "a", "b", "one two"), ("shop/routes.py", "page", "lost", "one two")];
    check(&project, &edits, true);
}

#[test]
#[ignore = "needs pytest"]
fn a_generated_module_that_git_ignores_is_read_as_code() {
    let project = Project::new("python3", &[]);
    project.edit(".gitignore", "", "rates.py\n");
    assert!(project.tests().run().unwrap().passed);
    check(&project, &[(RATES, "VAT = 20", "VAT = 50", "total")], true);
}

#[test]
#[ignore = "needs pytest-xdist"]
fn workers_are_watched_too() {
    check(&Project::recorded("python3", &["-n", "2"]), &samples(), true);
}

#[test]
#[ignore = "needs pytest-cov"]
fn coverage_py_can_measure_the_same_run() {
    check(&Project::recorded("python3", &["--cov=shop"]), &samples(), true);
}

#[test]
#[ignore = "needs pytest-cov"]
fn only_a_full_run_must_reach_the_coverage_that_is_asked_for() {
    let project = Project::recorded("python3", &["--cov=shop", "--cov-fail-under=80"]);
    project.edit(CART, "// 100", "// 100 + 0");
    let part = project.tests().run().unwrap();
    assert!(part.passed && selected(&part) == names("total"));
    assert!(project.tests().run().unwrap().passed);

    project.edit("shop/untested.py", "", &"print()\n".repeat(100));
    assert!(!project.tests().all(true).run().unwrap().passed);
}

#[test]
#[ignore = "needs Hypothesis"]
fn hypothesis_reading_every_module_selects_nothing() {
    let project = Project::new("python3", &["tests/test_any.py", "tests/test_cart.py"]);
    let test = "from hypothesis import given, settings, strategies\n\
        @settings(deadline=None, database=None)\n@given(strategies.integers())\n\
        def test_any(number):\n    assert number == number\n";
    project.edit("tests/test_any.py", "", test);
    assert!(project.tests().run().unwrap().passed);
    check(&project, &[(CART, "// 100", "// 10", "total")], true);
}
