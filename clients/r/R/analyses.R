# Written by clients/generate_r.py. Edit that, or the schemas, and run it again.

fit <- function(model, data = NULL, ..., subset = NULL, integration = "auto", level = 0.95, inference = "auto",
    penalty = NULL, matrices = NULL) {
  analyse("fits", environment())
}

compare <- function(models, data = NULL, ..., subset = NULL, integration = "auto", criterion = "aic", tests = NULL,
    test_method = "auto", replicates = 999, seed = NULL, c_hat = NULL, level = 0.95, inference = "auto",
    causal = NULL) {
  analyse("comparisons", environment())
}

profile_intervals <- function(model, data = NULL, ..., subset = NULL, integration = "auto", parameters = NULL,
    derived = NULL, level = 0.95, inference = "auto", ranges = NULL) {
  analyse("profiles", environment())
}

joint_region <- function(model, data = NULL, ..., subset = NULL, integration = "auto", parameters = NULL,
    level = 0.95, inference = "auto", grid = NULL, ranges = NULL, points = NULL) {
  analyse("regions", environment())
}

predictions <- function(model, data = NULL, ..., subset = NULL, integration = "auto", at = NULL, of = NULL,
    along = NULL, steps = 50, group = "average", above = NULL, criterion = "aic", c_hat = NULL, level = 0.95,
    inference = "auto") {
  analyse("predictions", environment())
}

bootstrap <- function(model, data = NULL, ..., subset = NULL, integration = "auto", parameters = NULL, derived = NULL,
    level = 0.95, inference = "auto", replicates = 1999, seed = NULL) {
  analyse("bootstraps", environment())
}

diagnose <- function(model, data = NULL, ..., subset = NULL, integration = "auto", replicates = NULL, seed = NULL) {
  analyse("diagnostics", environment())
}

all_subsets <- function(model, data = NULL, ..., subset = NULL, integration = "auto", criterion = "aic", c_hat = NULL,
    inference = "auto", keep = NULL, max_terms = NULL, top = 25, causal = NULL) {
  analyse("subsets", environment())
}

regularize <- function(model, data = NULL, ..., subset = NULL, integration = "auto", folds = 10, stratify = NULL,
    groups = NULL, seed = NULL, alpha = 1, lambdas = NULL, unpenalised = NULL, standardise = TRUE, causal = NULL) {
  analyse("regularizations", environment())
}

cross_validate <- function(models, data = NULL, ..., subset = NULL, integration = "auto", folds = 10, stratify = NULL,
    groups = NULL, seed = NULL, validation = NULL, causal = NULL) {
  analyse("cross-validations", environment())
}

simulate_study <- function(truth, data = NULL, ..., subset = NULL, integration = "auto", models = NULL, select = NULL,
    at = NULL, n = NULL, extend = NULL, replicates = NULL, test_level = 0.05, inference = "auto", save = 0,
    seed = NULL) {
  analyse("simulations", environment())
}

term_tests <- function(model, data = NULL, ..., subset = NULL, integration = "auto", test_method = "auto",
    replicates = 999, seed = NULL, inference = "auto", causal = NULL) {
  analyse("terms", environment())
}

marginal_means <- function(model, data = NULL, ..., subset = NULL, integration = "auto", of = NULL, by = NULL,
    at = NULL, parameter = NULL, slope = NULL, contrasts = NULL, control = NULL, level = 0.95, inference = "auto") {
  analyse("means", environment())
}

posterior <- function(model, data = NULL, ..., subset = NULL, integration = "auto", level = 0.95, draws = 1000,
    seed = NULL) {
  analyse("posteriors", environment())
}

compare_posteriors <- function(models, data = NULL, ..., subset = NULL, integration = "auto", level = 0.95,
    draws = 1000, seed = NULL, refit = TRUE, max_refits = 10, groups = NULL, bayes_factors = FALSE, causal = NULL) {
  analyse("bayesian-comparisons", environment())
}

psis_loo <- function(data, ..., subset = NULL, r_eff = 1) {
  analyse("loo", environment())
}

model_probabilities <- function(model, data = NULL, ..., subset = NULL, integration = "auto", prior_inclusion = 0.5,
    keep = NULL, method = "auto", steps = 1500, top = 25, seed = NULL) {
  analyse("model-probabilities", environment())
}

causal_diagram <- function(dag, data = NULL, ..., subset = NULL, exposure = NULL, outcome = NULL, effect = "total",
    adjust = NULL, rivals = NULL, level = 0.95) {
  analyse("dags", environment())
}

ANALYSES <- list(
  "fits" = list(name = "fit", table = "coefficients", selects = FALSE, shapes = list(data = "data", subset = "value",
    integration = "value", model = "model", level = "value", inference = "value", penalty = list(any = "value",
    fields = list(on = list(each = "value"))), matrices = "value")),
  "comparisons" = list(name = "compare", table = "table", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", models = "models", criterion = "value",
    tests = list(each = list(each = "value")), test_method = "value", replicates = "value", seed = "value",
    c_hat = "value", level = "value", inference = "value", causal = list(any = "value"))),
  "profiles" = list(name = "profile_intervals", table = "intervals", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", parameters = list(each = "value"),
    derived = list(any = "value"), level = "value", inference = "value", ranges = list(any = list(each = "value")))),
  "regions" = list(name = "joint_region", table = "extent", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", parameters = list(each = "value"), level = "value",
    inference = "value", grid = "value", ranges = list(any = list(each = "value")),
    points = list(each = list(any = "value")))),
  "predictions" = list(name = "predictions", table = "predictions", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", models = "models", at = "data", of = "value",
    along = "value", steps = "value", group = "value", above = list(each = "value"), criterion = "value",
    c_hat = "value", level = "value", inference = "value")),
  "bootstraps" = list(name = "bootstrap", table = "intervals", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", parameters = list(each = "value"),
    derived = list(any = "value"), level = "value", inference = "value", replicates = "value", seed = "value")),
  "diagnostics" = list(name = "diagnose", table = "checks", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", replicates = "value", seed = "value")),
  "subsets" = list(name = "all_subsets", table = "table", selects = TRUE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", criterion = "value", c_hat = "value",
    inference = "value", keep = list(each = "value"), max_terms = "value", top = "value",
    causal = list(any = "value"))),
  "regularizations" = list(name = "regularize", table = "coefficients", selects = TRUE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", folds = "value", stratify = "value", groups = "value",
    seed = "value", alpha = "value", lambdas = "value", unpenalised = list(each = "value"), standardise = "value",
    causal = list(any = "value"))),
  "cross-validations" = list(name = "cross_validate", table = "table", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", models = "models", folds = "value", stratify = "value", groups = "value",
    seed = "value", validation = "data", causal = list(any = "value"))),
  "simulations" = list(name = "simulate_study", table = "models", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", truth = "model", models = "models", select = "model", at = "data",
    n = "value", extend = list(each = "value"), replicates = "value", test_level = "value", inference = "value",
    save = "value", seed = "value")),
  "terms" = list(name = "term_tests", table = "terms", selects = FALSE, shapes = list(data = "data", subset = "value",
    integration = "value", model = "model", test_method = "value", replicates = "value", seed = "value",
    inference = "value", causal = list(any = "value"))),
  "means" = list(name = "marginal_means", table = "means", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", model = "model", of = "value", by = "value", at = list(any = "value"),
    parameter = "value", slope = "value", contrasts = "value", control = "value", level = "value",
    inference = "value")),
  "posteriors" = list(name = "posterior", table = "coefficients", selects = FALSE, shapes = list(data = "data",
    subset = "value", integration = "value", level = "value", draws = "value", seed = "value", model = "model")),
  "bayesian-comparisons" = list(name = "compare_posteriors", table = "table", selects = FALSE,
    shapes = list(data = "data", subset = "value", integration = "value", level = "value", draws = "value",
    seed = "value", models = "models", refit = "value", max_refits = "value", groups = "value",
    bayes_factors = "value", causal = list(any = "value"))),
  "loo" = list(name = "psis_loo", table = "summary", selects = FALSE, shapes = list(data = "data", subset = "value",
    r_eff = "value")),
  "model-probabilities" = list(name = "model_probabilities", table = "inclusion", selects = TRUE,
    shapes = list(data = "data", subset = "value", integration = "value", model = "model", prior_inclusion = "value",
    keep = list(each = "value"), method = "value", steps = "value", top = "value", seed = "value")),
  "dags" = list(name = "causal_diagram", table = "variables", selects = FALSE, shapes = list(data = "data",
    subset = "value", dag = "value", exposure = "value", outcome = "value", effect = "value", adjust = "value",
    rivals = list(each = list(any = "value")), level = "value"))
)

MODEL <- list(any = "value", fields = list(formula = "formula", parameters = list(any = list(any = "value",
    fields = list(formula = "formula"))), priors = list(any = "value")))

MODEL_FIELDS <- c("name", "formula", "family", "link", "parameters", "priors", "frequencies", "precisions", "weights",
    "right_censored", "left_censored", "reml")

FAMILIES <- c("gaussian", "poisson", "binomial", "negbin", "gamma", "lognormal", "exponential", "weibull", "beta",
    "student", "betabinomial", "geometric", "zipoisson", "zinegbin", "zibinomial", "nbinom1", "tweedie",
    "inverse_gaussian", "ordinal", "multinomial", "truncated_poisson", "truncated_negbin", "hurdle_poisson",
    "hurdle_negbin", "hurdle_gamma", "hurdle_lognormal", "quasipoisson", "quasibinomial")

MOST_ROWS <- 10000
