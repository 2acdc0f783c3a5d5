"""Model files, in both directions against the real LIBSVM."""

import pickle
import warnings

import numpy as np
import pytest
import scipy.sparse as sp
from libsvm import svm, svmutil
from numpy.testing import assert_allclose, assert_array_equal
from problems import KERNELS, make, outputs, sample
from processes import linux_only, run_code

from pysvm import SVC, SVR, load_libsvm_model, save_libsvm_model

TYPES = ["SVC", "NuSVC", "OneClassSVM", "SVR", "NuSVR"]  # in the order of -s


def libsvm_rows(X, kernel):
    return (
        np.column_stack([np.arange(len(X)) + 1, X]).tolist()
        if kernel == "precomputed"
        else X.tolist()
    )


def libsvm_predict(model, rows, flags=""):
    """Labels, and decision values or probabilities. svmutil's own loop overruns on nu-SVC."""
    classes = model.get_nr_class()
    call = svm.libsvm.svm_predict_probability if flags else svm.libsvm.svm_predict_values
    values = np.zeros((len(rows), classes if flags else classes * (classes - 1) // 2))
    is_given = model.param.kernel_type == svm.kernel_names.PRECOMPUTED
    labels = [
        call(model, svm.gen_svm_nodearray(row, isKernel=is_given)[0], np.ctypeslib.as_ctypes(out))
        for row, out in zip(rows, values, strict=True)
    ]
    return np.array(labels), values


def problem(name, kernel, classes):
    X, y = sample(name, 90, classes=classes, density=0.8)
    y = y if name.endswith("SVR") else np.array([7, -2, 9, 3])[y]  # first seen is not first sorted
    return (X @ X.T if kernel == "precomputed" else X), y


each_model = pytest.mark.parametrize(
    ("name", "kernel", "classes"),
    [
        (n, k, c)
        for n in TYPES
        for k in [*KERNELS, "precomputed"]
        for c in ([2, 4] if "SVC" in n else [2])
    ],
)


@each_model
def test_libsvm_reads_our_files(name, kernel, classes, tmp_path):
    X, y = problem(name, kernel, classes)
    model = make(name, kernel=kernel, gamma=0.05, coef0=0.1)
    if "SVC" in name:
        model.set_params(
            probability=True, random_state=0, **({"nu": 0.8} if name == "NuSVC" else {})
        )
    save_libsvm_model(model.fit(X, y), tmp_path / "model")
    theirs, X = svmutil.svm_load_model(str(tmp_path / "model")), X * 0.9
    labels, values = libsvm_predict(theirs, libsvm_rows(X, kernel))
    assert_allclose(labels, model.predict(X), atol=1e-11)
    sign = -1 if "SVC" in name and classes == 2 else 1
    assert_allclose(sign * values.squeeze(), outputs(model, X), atol=1e-11)
    if "SVC" in name:
        assert_allclose(
            libsvm_predict(theirs, libsvm_rows(X, kernel), "-b 1")[1],
            model.predict_proba(X),
            atol=1e-10,
        )
    again = load_libsvm_model(tmp_path / "model", n_features=X.shape[1])
    assert_array_equal(outputs(again, X), outputs(model, X))


@each_model
def test_we_read_libsvms_files(name, kernel, classes, tmp_path):
    X, y = problem(name, kernel, classes)
    kernel_number = [*KERNELS, "precomputed"].index(kernel)
    flags = f"-q -b 1 -n 0.7 -g 0.05 -r 0.1 -s {TYPES.index(name)} -t {kernel_number}"
    data = svmutil.svm_problem(y, libsvm_rows(X, kernel), isKernel=kernel == "precomputed")
    svmutil.svm_save_model(str(tmp_path / "model"), svmutil.svm_train(data, flags))
    theirs, X = svmutil.svm_load_model(str(tmp_path / "model")), X * 0.9
    model = load_libsvm_model(tmp_path / "model", n_features=X.shape[1])
    assert type(model).__name__ == name
    labels, _ = libsvm_predict(theirs, libsvm_rows(X, kernel))
    assert_allclose(model.predict(X), labels, atol=1e-11)
    if "SVC" in name:
        expected = libsvm_predict(theirs, libsvm_rows(X, kernel), "-b 1")[1][
            :, np.argsort(theirs.get_labels())
        ]
        assert_allclose(model.predict_proba(X), expected, atol=1e-10)

    save_libsvm_model(model, tmp_path / "again")
    assert (
        svmutil.svm_load_model(str(tmp_path / "again")).is_probability_model()
        == theirs.is_probability_model()
    )


@pytest.fixture
def saved(tmp_path):
    X, y = sample("SVC", 12, 3, classes=3)
    X[:, -1] = 0
    model = SVC(probability=True).fit(X, y)
    save_libsvm_model(model, tmp_path / "model")
    return tmp_path / "model", model, X


def test_the_width_survives_an_unused_last_column_and_no_support_vectors(saved):
    path, model, X = saved
    assert_array_equal(load_libsvm_model(path).predict(X), model.predict(X))
    save_libsvm_model(SVR(epsilon=9).fit(X, np.arange(12)), path.with_suffix(".gz"))
    assert_array_equal(load_libsvm_model(path.with_suffix(".gz"), n_features=3).predict(X), 5.5)


def test_windows_line_ends_and_a_byte_order_mark(saved):
    path, model, X = saved
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert_array_equal(load_libsvm_model(path).predict_proba(X), model.predict_proba(X))


def test_every_truncation_is_refused_with_a_line_number_or_warned_of(saved):
    path = saved[0]
    text = path.read_text()
    last_line = text.rindex("\n", 0, -1) + 1
    for length in range(len(text)):
        path.write_text(text[:length])
        accepted = ValueError if length <= last_line else (ValueError, UserWarning)
        with warnings.catch_warnings(action="error"), pytest.raises(accepted, match=r"line \d+: "):
            load_libsvm_model(path)


def test_a_model_without_a_final_line_break_is_read_with_a_warning(saved):
    path, model, X = saved
    path.write_text(path.read_text().rstrip())
    with pytest.warns(UserWarning, match="may be cut short") as caught:
        again = load_libsvm_model(path)
    assert caught[0].filename == __file__
    assert_array_equal(again.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize(
    ("number", "line", "message"),
    [
        (1, "svm_type tree", "line 1: svm_type must be one of"),
        (3, "gamma nan", "line 3: .*out of range"),
        (3, "gama 1", "line 3: 'gama' is not a key"),
        (4, "nr_class 2000000000", "line 4: nr_class"),
        (5, "total_sv 2000000000", "line 10: nr_sv does not add up"),
        (4, "nr_class 1", "line 5: .*one class has no support vectors"),
        (6, "rho 1", "line 6: rho needs 3 values"),
        (7, "label 1 1 2", "line 7: a label is repeated"),
        (12, "1 1:2", "line 12: expected 2 coefficient"),
        (12, "1 1 2:1 1:1", "line 12: indices must increase"),
        (12, "1 1 99999999999:1", "line 12: indices must increase, and stay below"),
        (12, "1 1 1:0,5", "line 12: .*0,5"),
        (12, "1 inf 1:1", "line 12: a number is not finite"),
    ],
)
def test_malformed_files_are_refused_with_their_line(saved, number, line, message):
    lines = saved[0].read_text().splitlines()
    lines[number - 1] = line
    saved[0].write_text("\n".join(lines) + "\n")
    with pytest.raises(ValueError, match=message):
        load_libsvm_model(saved[0])


def test_what_the_format_cannot_hold_is_refused_and_the_old_file_stays(saved):
    path, _, X = saved
    before, y = path.read_bytes(), np.arange(12) % 3
    for model, reason in [
        (SVC().fit(X, y.astype(str)), "integers"),
        (SVC().fit(X, y * 2**40), "integers"),
        (SVC(kernel=lambda A, B: A @ B.T).fit(X, y), "callable"),
        (SVC(break_ties=True).fit(X, y), "break_ties"),
    ]:
        with pytest.raises(ValueError, match=reason):
            save_libsvm_model(model, path)
    assert path.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_whole(saved):
    resource = pytest.importorskip("resource")
    path, before = saved[0], saved[0].read_bytes()
    model = SVC().fit(*sample("SVC", 500))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            save_libsvm_model(model, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_zero_based_model_that_does_not_use_its_first_column(tmp_path):
    X, y = sample("SVC")
    X[:, 0] = 0
    rows = [{index: value for index, value in enumerate(row) if value} for row in X.tolist()]
    theirs = svmutil.svm_train(y.tolist(), rows, "-q")
    svmutil.svm_save_model(str(tmp_path / "model"), theirs)
    expected = svmutil.svm_predict(y.tolist(), rows, theirs, "-q")[0]
    assert_array_equal(load_libsvm_model(tmp_path / "model", zero_based=True).predict(X), expected)


def test_a_compressed_model_records_its_own_name(tmp_path):
    save_libsvm_model(SVC().fit(*sample("SVC")), tmp_path / "model.gz")
    assert (tmp_path / "model.gz").read_bytes()[10:16] == b"model\0"  # RFC 1952's FNAME


def trained_by_libsvm(path, y, rows, flags=""):
    svmutil.svm_save_model(
        str(path), svmutil.svm_train(np.asarray(y).tolist(), rows, f"-q {flags}")
    )
    return path


def libsvm_outputs(path, rows, flags=""):
    return libsvm_predict(svmutil.svm_load_model(str(path)), rows, flags)


def each_copy(path, **options):
    """The loaded model, its pickle, and what it saves as "again"."""
    model = load_libsvm_model(path, **options)
    save_libsvm_model(model, path.with_name("again"))
    return [model, pickle.loads(pickle.dumps(model)), load_libsvm_model(path.with_name("again"))]


@pytest.mark.parametrize("uses_first_column", [False, True])
def test_a_model_that_counts_from_zero_is_saved_so(uses_first_column, tmp_path):
    X, y = sample("SVC")
    X[:, 0] *= uses_first_column
    rows = [{index: value for index, value in enumerate(row) if value} for row in X.tolist()]
    path = trained_by_libsvm(tmp_path / "model", y, rows)
    labels, values = libsvm_outputs(path, rows)
    models = each_copy(path, zero_based=not uses_first_column)
    for model in models:
        assert_array_equal(model.predict(X), labels)
    assert_array_equal(libsvm_outputs(tmp_path / "again", rows)[1], values)

    save_libsvm_model(models[0].fit(X, y), path)  # a new fit counts from 1 again
    assert_array_equal(libsvm_outputs(path, X.tolist())[0], models[0].predict(X))


@pytest.mark.parametrize("labels", [[3, 1, 2], [9, -4, 7, 0, 8]])
def test_tied_votes_go_by_the_order_of_the_file(labels, tmp_path):
    rng = np.random.RandomState(0)
    X, new = rng.randn(60, 10), rng.randn(500, 10)
    path = trained_by_libsvm(tmp_path / "model", np.resize(labels, 60), X.tolist(), "-t 0")
    expected = libsvm_outputs(path, new.tolist())[0]
    for model in each_copy(path):
        assert_array_equal(model.classes_, sorted(labels))
        assert_array_equal(model.predict(new), expected)
    assert_array_equal(libsvm_outputs(tmp_path / "again", new.tolist())[0], expected)

    with pytest.warns(UserWarning, match="tied vote"):
        assert (model.to_sklearn().predict(new) != expected).any()
    model.set_params(break_ties=True)
    assert_array_equal(model.to_sklearn().predict(new), model.predict(new))


@pytest.mark.parametrize("labels", [[1, -1], [0, 5]])
@pytest.mark.parametrize("middle", [0, 3])
def test_a_value_of_zero_goes_to_the_second_label_of_the_file(labels, middle, tmp_path):
    X = middle + np.array([[-1.0], [1], [0]])
    path = trained_by_libsvm(tmp_path / "model", labels, X[:2].tolist(), "-t 0")
    expected, values = libsvm_outputs(path, X.tolist())
    assert values[2] == 0
    for model in each_copy(path):
        assert_array_equal(model.predict(X), expected)
        assert_array_equal(model.to_sklearn().predict(X), expected)


@pytest.mark.parametrize("flags", ["", "-s 1 -b 1"])
def test_a_model_of_one_label(flags, tmp_path):
    X = sample("SVC")[0]
    path = trained_by_libsvm(tmp_path / "model", [4] * len(X), X.tolist(), flags)
    model = load_libsvm_model(path, n_features=5)
    assert_array_equal(model.predict(X), [4] * len(X))
    save_libsvm_model(model, tmp_path / "again")
    assert (tmp_path / "again").read_text().split()[6:] == path.read_text().split()[6:]
    with pytest.raises(ValueError, match="one class"):
        model.to_sklearn()


@pytest.mark.filterwarnings("ignore:LIBSVM failed to train")
@pytest.mark.parametrize(
    ("classes", "flags"),
    [
        (2, "-w7 0 -b 1"),
        (2, "-w-2 0 -b 1"),
        (3, "-w7 0 -b 1"),
        (4, "-w9 0 -b 1"),
        (4, "-w7 0 -w3 0 -t 0"),
        (2, "-s 1 -n 1 -b 1"),
        (3, "-s 1 -n 1"),
        (2, "-s 2 -n 1"),
    ],
)
def test_a_rho_that_is_not_finite(classes, flags, tmp_path):
    X, y = sample("SVC", 360, classes=classes)
    path = trained_by_libsvm(tmp_path / "model", np.array([7, -2, 9, 3])[y], X.tolist(), flags)
    assert {"inf", "-inf", "nan", "-nan"} & {*path.read_text().split()}
    labels = libsvm_outputs(path, X.tolist())[0]
    model = load_libsvm_model(path, n_features=5)
    assert_array_equal(model.predict(X), labels)
    assert not np.isnan(model.decision_function(X)).any()
    save_libsvm_model(model, tmp_path / "again")
    assert_array_equal(libsvm_outputs(tmp_path / "again", X.tolist())[0], labels)
    if "-b 1" in flags:
        expected = libsvm_outputs(path, X.tolist(), "-b 1")[1]
        order = np.argsort([7, -2, 9, 3][:classes])
        assert_allclose(model.predict_proba(X), expected[:, order], atol=1e-10)
        assert_allclose(libsvm_outputs(tmp_path / "again", X.tolist(), "-b 1")[1], expected)


def test_a_pair_that_libsvm_failed_to_train_votes_as_it_does_there(tmp_path):
    X = np.array([[1.0], [1], [1], [1], [5], [6]])  # two classes are the same rows
    path = trained_by_libsvm(tmp_path / "model", [2, 1, 2, 1, 3, 3], X.tolist(), "-s 1")
    with pytest.warns(UserWarning, match="failed to train 1 of"):
        model = load_libsvm_model(path)
    assert_array_equal(model.predict(X), libsvm_outputs(path, X.tolist())[0])


def test_numbers_as_c_reads_them(tmp_path):
    path, X = tmp_path / "model", sample("SVR", features=3)[0]
    path.write_text(
        "svm_type nu_svr\nkernel_type rbf\ngamma 0x1p-2\nnr_class 2\ntotal_sv 3\nrho -0X.8\nSV\n"
        "0x1.8p1 1: 2 +3:\t-0xA.8p-3\n-1 2:1E-1\n-2\n"
    )
    assert_allclose(load_libsvm_model(path).predict(X), libsvm_outputs(path, X.tolist())[0])


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(("name", "classes"), [("SVC", 2), ("SVC", 4), ("SVR", 2)])
def test_libsvm_has_our_outputs_with_a_timestamp_column(name, classes, layout, tmp_path):
    X, y = sample(name, 200, classes=classes, density=0.7)
    X[:, 1] = 1.7e9 + 1000 * X[:, 1]
    model = make(name, kernel="linear").fit(layout(X), y)
    save_libsvm_model(model, tmp_path / "model")
    values = libsvm_outputs(tmp_path / "model", X.tolist())[1].squeeze()
    assert_allclose(
        (-1 if (name, classes) == ("SVC", 2) else 1) * values, outputs(model, X), atol=1e-7
    )
    assert_allclose(outputs(load_libsvm_model(tmp_path / "model"), X), outputs(model, X), atol=1e-7)


def test_coefficients_that_nearly_sum_to_zero_are_taken_as_they_are(tmp_path):
    path, X = tmp_path / "model", 5000 + np.arange(5.0)[:, None]
    path.write_text(
        "svm_type epsilon_svr\nkernel_type linear\nnr_class 2\ntotal_sv 3\nrho 5000\nSV\n"
        "0.33333333 1:5003\n0.33333333 1:5000\n-0.66666667 1:5000\n"
    )
    expected = libsvm_outputs(path, X.tolist())[0]
    assert_allclose(load_libsvm_model(path).predict(X), expected, rtol=0, atol=1e-6)


@linux_only
def test_a_read_only_file_is_not_replaced():
    output = run_code("""
        import os, pathlib, tempfile
        model = pysvm.SVC().fit([[0], [1]], [0, 1])
        pysvm.save_libsvm_model(model, os.devnull)  # imports all that it needs
        if os.getuid() == 0:  # root may write to any file
            os.setuid(65534)
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "model")
            path.write_text("old")
            path.chmod(0o444)
            try:
                pysvm.save_libsvm_model(model, path)
            except PermissionError as error:
                print(error.filename == str(path), path.read_text())
    """)
    assert output.split() == ["True", "old"]
