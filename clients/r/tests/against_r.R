# Holds the package, through a real server, to what R's own functions give. It needs WILKS_URL.
if (!nzchar(Sys.getenv("WILKS_URL"))) quit()
library(wilks)
same <- function(ours, theirs, tolerance = 1e-5) {
  found <- all.equal(ours, theirs, tolerance = tolerance, check.attributes = FALSE)
  if (!isTRUE(found)) stop(deparse1(substitute(ours)), ": ", toString(found), call. = FALSE)
}
caught <- function(code) tryCatch(code, condition = identity)
quietly <- suppressWarnings

# A factor keeps its order, so a slope keeps its sign.
set.seed(1)
d <- data.frame(x = rnorm(60), shade = factor(sample(c("low", "high"), 60, TRUE), c("low", "high")), n = 20L)
d$fate <- factor(ifelse(runif(60) < plogis(d$x), "alive", "dead"), c("dead", "alive"))
d$y <- d$x + (d$shade == "high") + rnorm(60)
ours <- fit(fate ~ x + shade, d, family = binomial)
theirs <- glm(fate ~ x + shade, binomial, d, control = list(epsilon = 1e-12))
same(coef(ours), coef(theirs))
stopifnot(identical(names(coef(ours)), names(coef(theirs))), identical(dimnames(vcov(ours)), dimnames(vcov(theirs))))
same(vcov(ours), vcov(theirs))
same(c(logLik(ours), AIC(ours), BIC(ours), nobs(ours)), c(logLik(theirs), AIC(theirs), BIC(theirs), 60))
same(confint(ours, method = "wald", level = 0.9), confint.default(theirs, level = 0.9))
same(predict(ours), fitted(theirs))
same(coef(fit(fate ~ x, d, family = binomial("probit"))), coef(glm(fate ~ x, binomial("probit"), d)), 1e-4)

# A normal model answers as `lm` does.
least <- 0
ours <- fit(y ~ x * shade, d, subset = x > least - 1, precisions = 1 + x^2)
theirs <- lm(y ~ x * shade, d, subset = x > -1, weights = 1 + x^2)
same(confint(ours, c("x", "shadehigh")), confint(theirs, c("x", "shadehigh")))
stopifnot(identical(dimnames(confint(ours, 2)), dimnames(confint(theirs, 2))))
new <- data.frame(x = c(0, NA, 1), shade = "high")
same(predict(ours, new, interval = "confidence"), predict(theirs, new, interval = "confidence"))
same(as.data.frame(term_tests(y ~ x + shade, d))$statistic, drop1(lm(y ~ x + shade, d), test = "F")$F[-1])
same(coef(fit(y ~ 1, data.frame(y = 1e9 + c(1, 2, 3) / 3)))[[1]] - 1e9, 2 / 3, 1e-6)

# Inf is an open end and not a missing value; dates, logicals and odd labels arrive as they are.
times <- data.frame(lo = c(1, 2, 3, 5, 6), hi = c(2, 4, 5, Inf, Inf))
stopifnot(fit(Surv(lo, hi, type = "interval2") ~ dexp(rate), times)$n == 5)
stopifnot(inherits(caught(fit(y ~ x, transform(d, x = 1 / (x > 0)))), "wilks_invalid_values"))
odd <- data.frame(y = d$y, day = as.Date("2024-01-01") + 1:60, wet = d$x > 0, code = c("NA", "007", "\u00e9t\u00e9"), z = scale(d$x))
same(coef(fit(y ~ as.numeric(day) + wet + code + z, odd))[1:6], coef(lm(y ~ as.numeric(day) + wet + code + z, odd)))
stopifnot(inherits(caught(fit(y ~ x, data.frame(y = 1:2, x = I(list(1, 2))))), "wilks_error"))

# Refusals and warnings are conditions, with their hints.
fir <- example_data("fir")
error <- caught(fit(cones ~ dpois(a * DBH^b), fir))
stopifnot(error$code == "likely_typo", grepl("Write `dbh`", conditionMessage(error)), grepl("\\^{3}", conditionMessage(error)))
stopifnot(inherits(caught(fit(cones ~ dpois(a * dbh^b), fir)), "wilks_overdispersion"))
stopifnot(grepl("Did you mean `level`", conditionMessage(caught(fit(cones ~ dbh, fir, levl = 0.9)))))
stopifnot(grepl("profile_intervals()", conditionMessage(caught(term_tests(cones ~ dpois(a), fir))), fixed = TRUE))

# The fir table, and what follows from its best model.
power <- cones ~ dnbinom(mu = a * dbh^b, size = k)
table <- quietly(compare(list(full = model(power, a ~ wave, b ~ wave, k ~ wave), no_wave = power, cones ~ dpois(a * dbh^b)), fir))
same(AIC(table)[c("no_wave", "full")], c(2278.03, 2282.02))
same(coef(table), coef(m <- fit(power, fir)))
same(confint(table, "b"), confint(m)["b", , drop = FALSE])
same(predict(table, list(dbh = 10)), coef(m)[["a"]] * 10^coef(m)[["b"]])
same(AIC(compare(list(m, fit(cones ~ log(dbh) + wave, fir, family = negbin))))[[1]], AIC(m))
stopifnot(any(grepl("no_wave +3 +-1136.02 +2278.03", capture.output(table))), any(grepl("lowest AIC", capture.output(summary(table)))))
stopifnot(identical(as.data.frame(table, table = "tests")$name[1], "no_wave vs full"))
plot(table, "fit", file = picture <- tempfile(fileext = ".svg"))
save_report(table, report <- tempfile(fileext = ".md"))
stopifnot(startsWith(readLines(picture, 1, warn = FALSE), "<svg"), any(grepl("| 242 |", readLines(report), fixed = TRUE)))
pdf(NULL)
plot(m)
stopifnot(length(grid::grid.ls(print = FALSE)$name) == 1)

# A comparison's best keeps its rows. What would differ from R's answer is refused.
gappy <- transform(d, z = replace(rnorm(60), 1:20, NA), t = as.POSIXct("2020-01-01", "America/New_York") + 3600 * 1:60)
ranked <- quietly(compare(list(y ~ x, y ~ z), gappy))
same(cbind(confint(ranked), vcov(ranked))[1:2, 1:4], (\(m) cbind(confint(m), vcov(m)))(lm(y ~ x, d[-(1:20), ])))
late <- function(least) lapply(list(y ~ x), fit, gappy, subset = t > least)[[1]]
stopifnot(nobs(late(gappy$t[30])) == 30)
quasi <- quietly(compare(list(cones ~ 1, cones ~ dbh), fir, family = poisson, criterion = "qaic"))
for (call in expression(
  vcov(quasi), sigma(m), deviance(m), residuals(m), AIC(table, m), fit(y ~ as.numeric(shade), d), compare(m, m),
  fit(lm(y ~ x, d), d), fit(y ~ x, d, offset = log(n)), fit(y ~ x, d, subset = letters)
)) stopifnot(inherits(caught(eval(call)), "wilks_invalid_request"))
same(coef(subsets <- all_subsets(y ~ x + shade, d)), subsets$averaged$estimate)

# A penalised fit is not passed off as a plain one.
creepers <- example_data("creepers")
lasso <- regularize(creepers ~ ., creepers, family = poisson, alpha = c(0, 1), folds = 5, seed = 1)
same(coef(lasso, s = "lambda.min"), lasso$coefficients$at_min)
shrunk <- fit(creepers ~ snags, creepers, family = poisson, penalty = list(price = 5, on = "snags"))
stopifnot(is.na(AIC(shrunk)), inherits(caught(predict(shrunk)), "wilks_error"), inherits(caught(confint(lasso)), "wilks_error"))

# Every other function takes R's values for its options, and gives a table.
tadpoles <- example_data("reedfrog")
holling <- quietly(fit(Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial)), tadpoles))
causal <- list(dag = "big_trees -> creepers <- snags", exposure = "big_trees", outcome = "creepers")
trend <- model(y ~ dnorm(mu, 0.15), mu ~ normal(0, 0.05))
results <- quietly(list(
  limits = profile_intervals(holling, parameters = "a", derived = list(most = ~ 1 / h), ranges = list(a = c(0.3, 0.8))),
  region = joint_region(holling, points = c(a = 0.5, h = 0.0125), grid = 0),
  predictions(list(holling, Killed ~ dbinom(Initial, p)), at = data.frame(Initial = 10), above = 3),
  boot = bootstrap(holling, replicates = 199),
  diagnose(holling, replicates = 199),
  all_subsets(creepers ~ big_trees + snags, creepers, family = "poisson", keep = "snags", causal = causal),
  cross_validate(list(y ~ 1, y ~ x), d[1:40, ], validation = d[41:60, ]),
  simulate_study(y ~ dnorm(2 * x, 1), list(x = 1:7), models = y ~ x, replicates = 20),
  marginal_means(y ~ x * shade, d, of = ~ shade | x, at = list(x = 0:1)),
  bayes = posterior(trend, routes <- example_data("routes"), seed = 1),
  compare_posteriors(list(trend, y ~ dnorm(0, 0.15)), routes, draws = 200),
  psis_loo(matrix(rnorm(400, -1, 0.1), 100)),
  model_probabilities(model(y ~ x, slopes ~ normal(0, 1)), d),
  causal_diagram("z -> x -> y; z -> y", exposure = "x", outcome = "y", rivals = list(list(name = "plain", dag = "x -> y"))),
  compare(list(a = y ~ 1, b = y ~ x), d, tests = c("a", "b"))
))
for (result in results) stopifnot(nrow(as.data.frame(result)) > 0, length(capture.output(print(result))) > 2)
same(confint(results$limits)["most", ], c(37.901, 143.1), 1e-4)
stopifnot(results$region$points$inside, all(confint(results$boot, level = 0.5)[, 1] > confint(results$boot)[, 1]))
same(c(coef(results$bayes), vcov(results$bayes)), c(mean(draws(results$bayes)$mu), results$bayes$coefficients$sd^2))
stopifnot(inherits(caught(logLik(results$bayes)), "wilks_error"))

# With no server, a saved result still prints, and a new call says what to do.
Sys.setenv(WILKS_URL = "http://127.0.0.1:1")
stopifnot(any(grepl("estimate", capture.output(unserialize(serialize(holling, NULL))))))
stopifnot(inherits(caught(fit(y ~ x, d)), "wilks_no_server"))
