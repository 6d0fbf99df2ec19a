# The highest log-likelihood of lme4 and of glmmTMB, and whether each warned, for every design that a JSON file lists.
suppressMessages({library(lme4); library(glmmTMB)})
attempt <- function(fitting) {
  warned <- FALSE
  value <- tryCatch(
    withCallingHandlers(suppressMessages(fitting()), warning = function(w) {
      warned <<- TRUE
      invokeRestart("muffleWarning")
    }),
    error = function(e) NA
  )
  list(loglik = value, warned = warned)
}
# By default glmer stops short of the modes, which can overstate its own likelihood.
tight <- glmerControl(tolPwrss = 1e-12)
results <- lapply(jsonlite::read_json(commandArgs(TRUE)[1], simplifyVector = FALSE), function(design) {
  d <- as.data.frame(lapply(design$columns, unlist))
  f <- as.formula(design$formula)
  family <- switch(design$family, gaussian = gaussian, poisson = poisson, binomial = binomial, negbin = nbinom2)
  list(
    lme4 = attempt(function() switch(design$family,
      gaussian = as.numeric(logLik(lmer(f, d, REML = design$reml))),
      negbin = NA,
      as.numeric(logLik(glmer(f, d, family, control = tight)))
    )),
    # Its logLik is NA where the Hessian is singular, so the objective is read.
    glmmTMB = attempt(function() -glmmTMB(f, d, family(), REML = design$reml)$fit$objective)
  )
})
cat(jsonlite::toJSON(results, digits = NA, auto_unbox = TRUE, na = "null"))
