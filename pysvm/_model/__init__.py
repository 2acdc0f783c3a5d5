"""Problems, fits and fitted models as frozen values. Nothing here imports scikit-learn.

``fit(FitSpec, TrainingData)`` gives a `FittedModel`, and ``predict`` applies it. These are
named tuples, since frozen dataclasses would add a tenth to the time of a tiny fit.
"""
