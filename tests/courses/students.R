# Does the homework of test_r_answers.py as a student would, for each CSV file named, and prints what R's console shows.
suppressMessages({library(MASS); library(bbmle); library(MuMIn)})
options(na.action = "na.fail")
family <- commandArgs(TRUE)[1]
shown <- function(x) paste(suppressMessages(suppressWarnings(capture.output(print(x)))), collapse = "\n")

fitted_models <- function() switch(family,
  gaussian = list(lm(y ~ g, d), lm(y ~ x + g, d), lm(y ~ x * g, d)),
  precisions = list(lm(y ~ g, d, weights = n), lm(y ~ x + g, d, weights = n), lm(y ~ x * g, d, weights = n)),
  poisson = list(glm(y ~ g, poisson, d), glm(y ~ x + g, poisson, d), glm(y ~ x * g, poisson, d)),
  binomial = list(glm(cbind(y, n - y) ~ g, binomial("probit"), d), glm(cbind(y, n - y) ~ x + g, binomial("probit"), d),
                  glm(cbind(y, n - y) ~ x * g, binomial("probit"), d)),
  gamma = list(glm(y ~ g, Gamma("log"), d), glm(y ~ x + g, Gamma("log"), d), glm(y ~ x * g, Gamma("log"), d)),
  negbin = list(glm.nb(y ~ g, d), glm.nb(y ~ x + g, d), glm.nb(y ~ x * g, d)),
  nls = list(nls(y ~ a * x, d, list(a = 3)), nls(y ~ a * x^b, d, list(a = 3, b = 0.6))),
  mle2 = list(mle2(y ~ dnbinom(mu = a * x, size = k), list(a = 3, k = 2), data = d),
              mle2(y ~ dnbinom(mu = a * x^b, size = k), list(a = 3, b = 0.6, k = 2), data = d)),
  mle2_normal = list(mle2(y ~ dnorm(a * x, s), list(a = 4.5, s = 2.5), data = d),
                     mle2(y ~ dnorm(a * x^b, s), list(a = 6, b = 0.7, s = 2), data = d)))

homework <- function(file) {
  d <<- read.csv(file)
  d$g <<- relevel(factor(d$g), commandArgs(TRUE)[2])
  models <- fitted_models()
  m0 <- models[[1]]; m1 <- models[[2]]
  is_glm <- length(models) == 3
  slope <- if (is_glm) "x" else "b"
  limits <- confint(m1)
  table <- coef(summary(m1))
  test <- if (inherits(m1, "glm") && family != "negbin") if (family == "gamma") "F" else "Chisq"
  tested <- if (is.null(test)) anova(m0, m1) else anova(m0, m1, test = test)
  ranked <- if (isS4(m1)) AICtab(m0, m1, weights = TRUE, base = TRUE) else AIC(m0, m1)
  right <- list(
    aic = AIC(m1), loglik = logLik(m1), estimate = coef(m1)[slope], estimates = coef(m1), se = summary(m1),
    p = table[slope, 4], summary = summary(m1), interval = limits[slope, ], in_table = limits, intervals = limits,
    test = tested, ranking = ranked, best = c("m0", "m1")[which.min(c(AIC(m0), AIC(m1)))])
  others <- list()
  se <- sqrt(diag(vcov(m1)))[slope]
  slips <- list(aic = AIC(m1) - 2, loglik = -logLik(m1), se = se^2, estimate = exp(coef(m1)[slope]),
                ranking = data.frame(df = ranked$df - 1, AIC = ranked$AIC - 2),
                interval = coef(m1)[slope] + c(-1, 1) * qnorm(0.95) * se)
  # Wald's limits are a slip wherever they differ from the profile's. For a linear model they are `confint` of `glm`.
  wald <- coef(m1)[slope] + c(-1, 1) * qnorm(0.975) * se
  if (max(abs(wald - limits[slope, ])) > 0.03 * se && !family %in% c("gaussian", "precisions")) slips$in_table <- wald
  if (is_glm) {
    m2 <- models[[3]]
    subsets <- suppressMessages(dredge(m2, rank = "AIC"))
    right <- c(right, list(terms = attr(terms(m1), "term.labels"), model = formula(m1),
                           subsets = subsets, averaged = model.avg(subsets) |> summary() |> _$coefmat.full,
                           importance = sw(subsets)))
    others <- list(test = anova(m0, m1, test = "Chisq"))
    if (family != "negbin") others <- c(others, list(test = anova(m0, m1, m2, test = "Chisq")[2, ]))
    others <- c(others, list(deltas = AICtab(m0, m1, weights = TRUE), averaged = coefTable(model.avg(subsets), full = TRUE)))
  }
  for (limit in intersect(names(slips), c("interval", "in_table"))) slips[[limit]] <- unname(slips[[limit]])
  printed <- function(answers) unname(Map(function(name, x) list(name, shown(x)), names(answers), answers))
  list(right = c(printed(right), printed(others)), slips = printed(slips))
}

answers <- suppressMessages(suppressWarnings(lapply(commandArgs(TRUE)[-(1:2)], homework)))
cat(jsonlite::toJSON(answers, auto_unbox = TRUE))
