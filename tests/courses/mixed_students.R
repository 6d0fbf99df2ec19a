# Does the homework of test_mixed_answers.py with lme4 and glmmTMB, and prints what R's console shows.
suppressMessages({library(lme4); library(glmmTMB)})
shown <- function(x) paste(capture.output(print(x)), collapse = "\n")
d <- read.csv(commandArgs(TRUE)[1])

homework <- function(fit) {
  m0 <- fit(. ~ 1 + (1 | g)); m1 <- fit(. ~ x + (1 | g))
  part <- function(x) if (inherits(m1, "glmmTMB")) x$cond else x
  answers <- list(aic = AIC(m1), loglik = logLik(m1), estimate = part(fixef(m1))["x"], estimates = part(fixef(m1)),
                  se = part(coef(summary(m1)))["x", 2], table = part(coef(summary(m1))), summary = summary(m1),
                  sd = attr(part(VarCorr(m1))$g, "stddev")[[1]], test = anova(m0, m1))
  lapply(answers, shown)
}
of <- function(response, f) update(as.formula(paste(response, "~ 1")), f)
ways <- list(
  reml = function(f) lmer(of("y", f), d),
  ml = function(f) lmer(of("y", f), d, REML = FALSE),
  tmb = function(f) glmmTMB(of("y", f), d),
  glmer = function(f) glmer(of("yes", f), d, binomial),
  quadrature = function(f) glmer(of("yes", f), d, binomial, nAGQ = 25),
  binary_tmb = function(f) glmmTMB(of("yes", f), d, binomial))
cat(jsonlite::toJSON(suppressMessages(lapply(ways, homework)), auto_unbox = TRUE))
