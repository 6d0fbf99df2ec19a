"""A function for each row of the table of analyses, and the type of its result."""

from wilks.requests import Function
from wilks.results import Shown, WithDraws
from wilks_schemas.bayesian_comparisons import BayesianComparisonResult, LooResult
from wilks_schemas.bootstraps import BootstrapResult
from wilks_schemas.comparisons import ComparisonResult
from wilks_schemas.cross_validations import CrossValidationResult
from wilks_schemas.dags import DagResult
from wilks_schemas.diagnostics import DiagnosticsResult
from wilks_schemas.fits import FitResult
from wilks_schemas.means import MeansResult
from wilks_schemas.model_probabilities import ModelProbabilitiesResult
from wilks_schemas.posteriors import PosteriorResult
from wilks_schemas.predictions import PredictionResult
from wilks_schemas.profiles import ProfileResult
from wilks_schemas.regions import RegionResult
from wilks_schemas.regularizations import RegularizationResult
from wilks_schemas.simulations import SimulationResult
from wilks_schemas.subsets import SubsetsResult
from wilks_schemas.terms import TermsResult


class Fit(Shown, FitResult): ...


class Comparison(Shown, ComparisonResult): ...


class Profile(Shown, ProfileResult): ...


class Region(Shown, RegionResult): ...


class Prediction(Shown, PredictionResult): ...


class Bootstrap(Shown, BootstrapResult): ...


class Diagnostics(Shown, DiagnosticsResult): ...


class Subsets(Shown, SubsetsResult): ...


class Regularization(Shown, RegularizationResult): ...


class CrossValidation(Shown, CrossValidationResult): ...


class Simulation(Shown, SimulationResult): ...


class Terms(Shown, TermsResult): ...


class Means(Shown, MeansResult): ...


class Posterior(WithDraws, PosteriorResult): ...


class BayesianComparison(Shown, BayesianComparisonResult): ...


class Loo(Shown, LooResult): ...


class ModelProbabilities(Shown, ModelProbabilitiesResult): ...


class Dag(Shown, DagResult): ...


fit = Function(Fit)
compare = Function(Comparison)
profile_intervals = Function(Profile)
joint_region = Function(Region)
predictions = Function(Prediction)
bootstrap = Function(Bootstrap)
diagnose = Function(Diagnostics)
all_subsets = Function(Subsets)
regularize = Function(Regularization)
cross_validate = Function(CrossValidation)
simulate_study = Function(Simulation)
term_tests = Function(Terms)
marginal_means = Function(Means)
posterior = Function(Posterior)
compare_posteriors = Function(BayesianComparison)
psis_loo = Function(Loo)
model_probabilities = Function(ModelProbabilities)
causal_diagram = Function(Dag)
