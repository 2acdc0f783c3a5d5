"""LinearSVC and LinearSVR. They derive from classes of ``sklearn.svm``, which is slow to import."""
