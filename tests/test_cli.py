"""pysvm train and pysvm predict, against LIBSVM's library and, if they are installed, its tools."""

import bz2
import gzip
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from libsvm import svm, svmutil
from numpy.testing import assert_allclose, assert_array_equal
from problems import sample
from processes import linux_only, python

from pysvm import SVC
from pysvm.cli import main

NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"


def write(name, X, y, first_index=1):
    lines = (
        " ".join([f"{label:g}", *(f"{j}:{v:g}" for j, v in enumerate(row, first_index))])
        for row, label in zip(X, y, strict=True)
    )
    Path(name).write_text("\n".join(lines) + "\n")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = sample("SVC", 240, classes=3)
    X = X.round(1)
    for name, labels in {
        "three": np.array([5, -1, 2])[y],
        "two": np.where(y, 1, -1),
        "real": X[:, 0] ** 2,
    }.items():
        write(name, X[:150], labels[:150])
        write(f"{name}.t", X[150:], labels[150:])
    for name, rows in {"gram": slice(150), "gram.t": slice(150, None)}.items():
        write(name, np.column_stack([np.arange(240) + 1, X @ X[:150].T])[rows], y[rows], 0)


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        assert main(command.split()) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run


CASES = [
    ("two", ""),
    ("three", "-c 4 -g 0.1 -h 0 -m 5"),
    ("three", "-w5 3 -w-1 0.5"),
    ("two", "-s 1 -n 0.61"),
    ("two", "-t 1 -d 2 -r -1e-2"),
    ("two", "-s 2 -n 0.2"),
    ("real", "-s 3 -p 0.3"),
    ("real", "-s 4"),
    ("three", "-t 0"),
    ("three", "-t 0 -g -1 -d -1"),
    ("gram", "-t 4"),
]


@pytest.mark.skipif(not shutil.which("svm-train"), reason="needs LIBSVM's tools")
@pytest.mark.parametrize(("data", "flags"), CASES)
def test_it_prints_and_writes_what_libsvms_tools_do(run, data, flags):
    def tool(command):
        return subprocess.run(command.split(), capture_output=True, text=True, check=True).stdout

    def assert_alike(ours, theirs):
        ours, theirs = (
            re.sub(r"(?m)^[.*]+$|#iter = \d+|Total nSV = 0", "", text).split()
            for text in (ours, theirs)
        )
        ours, theirs = " ".join(ours), " ".join(theirs)
        assert re.sub(NUMBER, "#", ours) == re.sub(NUMBER, "#", theirs)
        assert_allclose(
            *(np.array(re.findall(NUMBER, text), float) for text in (ours, theirs)),
            rtol=1e-3,
            atol=1e-3,
        )

    assert_alike(
        run(f"train -e 1e-7 {flags} {data}"), tool(f"svm-train -e 1e-7 {flags} {data} peer")
    )
    assert_alike(
        Path(f"{data}.model").read_text().split("SV\n")[0],
        Path("peer").read_text().split("SV\n")[0],
    )
    for model in (f"{data}.model", "peer"):
        assert run(f"predict {data}.t {model} ours") == tool(f"svm-predict {data}.t {model} theirs")
        assert_allclose(np.loadtxt("ours"), np.loadtxt("theirs"), atol=1e-12)


@pytest.mark.parametrize(
    ("data", "heading"),
    [("two", "labels 1 -1"), ("three", "labels 5 -1 2"), ("two", "label normal outlier")],
)
def test_probabilities_are_in_libsvms_order(run, data, heading):
    run(f"train -q -b 1 -s {2 * ('normal' in heading)} {data} model")
    run(f"predict -b 1 {data}.t model out")
    assert Path("out").read_text().splitlines()[0] == heading
    labels, _, values = svmutil.svm_predict(
        *svmutil.svm_read_problem(f"{data}.t"), svmutil.svm_load_model("model"), "-q -b 1"
    )
    assert_allclose(np.loadtxt("out", skiprows=1), np.column_stack([labels, values]), atol=1e-6)


def test_the_probability_models_of_regression_and_one_class_are_libsvms(run):
    def header_values(path, key):
        return np.array(re.search(rf"{key} (.*)", Path(path).read_text())[1].split(), float)

    # The folds differ, and so does the side of the boundary on which the free vectors fall.
    for flags, key, tolerance in [("-s 3", "probA", 0.05), ("-s 2", "prob_density_marks", 0.03)]:
        run(f"train -q -b 1 {flags} real ours")
        svmutil.svm_save_model(
            "theirs", svmutil.svm_train(*svmutil.svm_read_problem("real"), f"-q -b 1 {flags}")
        )
        assert_allclose(header_values("ours", key), header_values("theirs", key), atol=tolerance)


def test_cross_validation_prints_a_figure_and_writes_no_model(run):
    expected = svmutil.svm_train(*svmutil.svm_read_problem("three"), "-q -v 150")
    assert (
        run("train -v 150 three").splitlines()[-1] == f"Cross Validation Accuracy = {expected:g}%"
    )
    assert re.fullmatch(
        f"Cross Validation Mean squared error = {NUMBER}\n"
        f"Cross Validation Squared correlation coefficient = {NUMBER}\n",
        run("train -s 3 -v 3 real"),
    )
    assert not list(Path().glob("*.model"))


def test_cross_validation_survives_unbalanced_folds(run):
    write("rare", np.arange(20)[:, None], np.arange(20) == 7)
    assert run("train -v 5 rare") == "Cross Validation Accuracy = 95%\n"
    write("third", np.arange(150)[:, None] // 50, np.arange(150) < 50)
    assert run("train -s 1 -n 0.665 -v 7 third") == "Cross Validation Accuracy = 100%\n"


@linux_only
def test_writing_to_a_descriptor_does_not_replace_its_file(run):
    run("train two")
    with Path("log").open("a") as log:
        print("before", file=log, flush=True)
        run(f"predict two two.model /dev/fd/{log.fileno()}")
        print("after", file=log)
    lines = Path("log").read_text().splitlines()
    assert (lines[0], len(lines), lines[-1]) == ("before", 152, "after")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("crlf", lambda text: text.replace(b"\n", b"\r\n")),
        ("bom", lambda text: b"\xef\xbb\xbf" + text),
        ("comments", lambda text: b"# caf\xe9\n\n" + text.replace(b"\n", b" # note\n\n")),
        ("tabs", lambda text: text.replace(b" ", b"\t").rstrip()),
        ("spaced", lambda text: text.replace(b":", b": ")),
        ("hex", lambda text: re.sub(rb"(?<=:)\S+", lambda m: float(m[0]).hex().encode(), text)),
        ("data.gz", gzip.compress),
        ("data.bz2", bz2.compress),
    ],
)
def test_files_as_people_save_them(run, name, change):
    Path(name).write_bytes(change(Path("three").read_bytes()))
    assert run(f"train {name} other") == run("train three clean")
    assert Path("other").read_text() == Path("clean").read_text()


def test_a_test_file_may_have_fewer_or_more_features(run):
    run("train -s 3 real model")
    for width in (2, 9):
        write("rows", *sample("SVR", 20, width))
        run("predict rows model out")
        expected = svmutil.svm_predict(
            *svmutil.svm_read_problem("rows"), svmutil.svm_load_model("model"), "-q"
        )[0]
        assert_allclose(np.loadtxt("out"), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("content", "command", "message"),
    [
        (b"1 1:1\n\n0 1:1,5\n", "train bad", "bad, line 3: "),
        (b"1 2:1 1:1\n", "train bad", "line 1: .*sorted"),
        (b"label,x\n1,2\n", "train bad", "line 1: expected 'label index:value"),
        (b"1 1:1\n0 1:nan\n", "train bad", "line 2: .*NaN"),
        (b"1 99999999999:1\n", "train bad", "line 1: "),
        ("1 1:1\n".encode("utf-16"), "train bad", "not UTF-8"),
        (b"", "train bad", "no rows"),
        (b"1 1:1\nnan 1:2\n", "train -s 3 bad", "line 2: .*NaN"),
        (b"1 1: 2:1\n", "train bad", "line 1: "),
        (b"1 1:0x1p9999\n", "train bad", "line 1: .*infinite"),
        (b"", "train real", "-s 3"),
        (b"", "train missing", "missing"),
        (b"", "train -c -1 two", "'C' parameter"),
        (b"", "train -w1 abc two", "-w must be followed"),
        (b"", "train -w 1 5 two", "-w must be followed"),
        (b"", "train -t 4 two", "0:<row number>"),
        (b"1 0:1 1:1 2:0\n0 0:2 2:1\n", "train -t 4 bad", "row 2: .*all 2 values"),
        (b"1 0:1.7 1:1 2:0\n0 0:2 1:0 2:1\n", "train -t 4 bad", "0:<row number>"),
        (b"1 2000000000:1\n0 1:1\n", "train -t 4 bad", "0:<row number>"),
        (b"1 1:1\n", "train -s 3 -b 1 bad", "at least 2 rows"),
        (b"", "train two no/such/folder", "no/such/folder"),
        (b"", "predict two two out", "two, line 1: "),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(run, content, command, message):
    Path("bad").write_bytes(content)
    assert re.fullmatch(f"pysvm: .*{message}.*\n", run(command, status=1))


def test_as_a_program(tmp_path):
    assert "Total nSV" in python("-m", "pysvm", "train", "two", cwd=tmp_path)
    python("-m", "pysvm", "predict", "-b", "1", "two", "two.model", "out", cwd=tmp_path, status=1)
    python("-m", "pysvm", "train", "-s", "9", "two", cwd=tmp_path, status=2)


@pytest.mark.parametrize("command", ["train bad.gz", "predict two bad.gz out"])
def test_a_damaged_compressed_file_is_named(run, command):
    Path("bad.gz").write_bytes(gzip.compress(b"1 1:1\n")[:10] + b"\xff" * 20)
    assert run(command, status=1).startswith("pysvm: bad.gz")


def libsvm_labels(data, model):
    model, rows = svmutil.svm_load_model(model), svmutil.svm_read_problem(data)[1]
    return [svm.libsvm.svm_predict(model, svm.gen_svm_nodearray(row)[0]) for row in rows]


def libsvm_train(data, flags, model):
    trained = svmutil.svm_train(*svmutil.svm_read_problem(data), f"-q -e 1e-7 {flags}")
    svmutil.svm_save_model(model, trained)


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        ("one", ""),
        ("one", "-s 1 -b 1"),
        ("two", "-w1 0"),
        ("two", "-w-1 0 -t 0"),
        ("two", "-w1 0 -w-1 0"),
        ("three", "-w5 0"),
        ("three", "-w-1 0 -w2 0"),
        ("blank", ""),
        ("same", "-s 2"),
    ],
)
def test_degenerate_problems_get_libsvms_predictions(run, data, flags):
    Path("one").write_text("4 1:1\n4 2:2\n4\n")
    Path("blank").write_text("1\n2\n1\n")
    write("same", np.ones((4, 2)), np.ones(4))  # every one-class value is exactly zero
    libsvm_train(data, flags, "theirs")
    run(f"train -e 1e-7 {flags} {data} ours")
    expected = libsvm_labels(data, "theirs")
    assert libsvm_labels(data, "ours") == expected
    for model in ("ours", "theirs"):
        run(f"predict {data} {model} out")
        assert_array_equal(np.loadtxt("out"), expected)


def test_probabilities_of_a_constant_model(run):
    Path("one").write_text("4 1:1\n4 2:2\n")
    run("train -b 1 one model")
    run("predict -b 1 one model out")
    assert Path("out").read_text() == "labels 4\n4 1\n4 1\n"
    run("train -b 1 -w1 0 two model")
    run("predict -b 1 two model out")
    assert set(Path("out").read_text().splitlines()) == {"labels 1 -1", "-1 1e-07 1"}


@pytest.mark.parametrize(("data", "flags"), [("one", ""), ("two", "-w1 0"), ("same", "-s 2")])
def test_cross_validation_of_degenerate_problems(run, data, flags):
    write("one", np.eye(4), np.ones(4))
    write("same", np.ones((4, 2)), np.ones(4))
    expected = svmutil.svm_train(*svmutil.svm_read_problem(data), f"-q -v 4 {flags}")
    assert run(f"train -v 4 {flags} {data}").endswith(f"Accuracy = {expected:g}%\n")


def test_cross_validation_with_probabilities_scores_the_most_probable_class(run):
    y = np.arange(200) % 5 < 2
    write("rows", np.random.RandomState(1).randn(200, 2) + 2 * y[:, None], y)
    for flags in ("-c 0.001", "-c 0.001 -b 1"):  # by votes, the larger class always wins
        expected = svmutil.svm_train(*svmutil.svm_read_problem("rows"), f"-q -v 5 {flags}")
        accuracy = re.search(
            f"= ({NUMBER})%\n$", run(f"train -v 5 {flags} rows").splitlines(True)[-1]
        )
        assert float(accuracy[1]) == pytest.approx(expected, abs=3)


def test_one_class_with_too_few_rows_for_probabilities_warns_and_writes_the_model(capsys):
    write("few", sample("SVC", 8)[0], np.ones(8))
    assert main(["train", "-q", "-s", "2", "-b", "1", "-e", "1e-7", "few", "ours"]) == 0
    assert "WARNING: the model has no probabilities" in capsys.readouterr().err
    libsvm_train("few", "-s 2 -b 1", "theirs")
    assert libsvm_labels("two.t", "ours") == libsvm_labels("two.t", "theirs")
    assert not svmutil.svm_load_model("ours").is_probability_model()


@pytest.mark.parametrize("label", ["nan", "-inf", "-nan(ind)"])
@pytest.mark.parametrize("flags", ["-s 0 two", "-s 3 real"])
def test_rows_to_predict_need_no_real_label(run, flags, label):
    run(f"train {flags} model")
    Path("rows").write_text(re.sub(r"(?m)^\S+", label, Path("two.t").read_text()))
    run("predict rows model out")
    assert_allclose(np.loadtxt("out"), libsvm_labels("two.t", "model"), atol=1e-12)


def test_no_rows_to_predict_give_an_empty_file(run):
    run("train two")
    Path("none").touch()
    assert run("predict none two.model out") == "none has no rows\n"
    assert Path("out").read_text() == ""


def test_libsvm_predicts_from_a_linear_model_with_a_date_column(run):
    X, y = sample("SVC", 200, classes=3)
    X = np.column_stack([X, 20240101 + np.arange(200) % 29])
    lines = (
        " ".join([str(label), *(f"{j}:{v!r}" for j, v in enumerate(row, 1))])
        for row, label in zip(X.tolist(), y, strict=True)
    )
    Path("dated").write_text("\n".join(lines))
    run("train -t 0 -e 1e-6 dated model")
    run("predict dated model out")
    expected = SVC(kernel="linear", tol=1e-6).fit(X, y).predict(X)
    assert_array_equal(libsvm_labels("dated", "model"), expected)
    assert_array_equal(np.loadtxt("out"), expected)
