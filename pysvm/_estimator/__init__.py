"""What makes a fitted model a scikit-learn estimator.

Only this package reads or writes an estimator's ``__dict__``. The private names there start with
``_pysvm_``, which leaves all others to users' subclasses.
"""
