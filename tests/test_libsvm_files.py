"""Model files, in both directions against the real LIBSVM."""

import numpy as np
import pytest
from libsvm import svm, svmutil
from numpy.testing import assert_allclose, assert_array_equal
from problems import KERNELS, make, outputs, sample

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
    clear = np.ones(len(X), bool)
    if classes > 2:  # equal votes go to the first class, and the order of the classes differs
        votes = np.sort(model.decision_function(X).round())
        clear = votes[:, -1] > votes[:, -2]
    assert_allclose(model.predict(X)[clear], labels[clear], atol=1e-11)
    if "SVC" in name:
        expected = libsvm_predict(theirs, libsvm_rows(X, kernel), "-b 1")[1][
            :, np.argsort(theirs.get_labels())
        ]
        assert_allclose(model.predict_proba(X), expected, atol=1e-10 if classes == 2 else 5e-3)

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


def test_every_truncation_is_refused_with_a_line_number(saved):
    path = saved[0]
    text = path.read_text()
    for length in range(len(text)):
        path.write_text(text[:length])
        with pytest.raises(ValueError, match=r"line \d+: "):
            load_libsvm_model(path)


@pytest.mark.parametrize(
    ("number", "line", "message"),
    [
        (1, "svm_type tree", "line 1: svm_type must be one of"),
        (3, "gamma nan", "line 3: .*out of range"),
        (3, "gama 1", "line 3: 'gama' is not a key"),
        (4, "nr_class 2000000000", "line 4: nr_class"),
        (5, "total_sv 2000000000", "line 10: nr_sv does not add up"),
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
