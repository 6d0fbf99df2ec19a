# Times one mixed model. The arguments are its name, a file, and a package. A package's own data are saved to the file.
suppressMessages({library(lme4); library(glmmTMB)})
source("timing.R")
name <- arguments[1]
own <- list(sleep = sleepstudy, profiles = sleepstudy, salamanders = Salamanders, verbal = VerbAgg, ratings = InstEval)
own$uneven <- sleepstudy[-seq(3, 180, 7), ]
d <- if (name %in% names(own)) own[[name]] else read.csv(arguments[2])
if (name %in% names(own)) write.csv(d, arguments[2], row.names = FALSE)
loglik <- function(fit) as.numeric(logLik(fit))
slopes <- function() lmer(Reaction ~ Days + (Days | Subject), d, REML = FALSE)
switch(paste(name, arguments[3]),
  # The clock counts whole milliseconds, so twenty fits are timed at once.
  "sleep lme4" = , "uneven lme4" = report(function() replicate(20, loglik(slopes()))[1], 9),
  "profiles lme4" = report(function() suppressMessages(confint(slopes()))["Days", 2], 1, FALSE),
  "salamanders glmmTMB" = report(function() {
    loglik(glmmTMB(count ~ spp * mined + (1 | site), d, nbinom2, ziformula = ~mined))
  }, 7),
  "verbal glmmTMB" = report(function() {
    loglik(glmmTMB(r2 ~ Anger + Gender + btype + situ + (1 | id) + (1 | item), d, binomial))
  }, 3),
  "verbal lme4" = report(function() {
    loglik(glmer(r2 ~ Anger + Gender + btype + situ + (1 | id) + (1 | item), d, binomial))
  }, 1, FALSE),
  "ratings lme4" = report(function() loglik(lmer(y ~ service + (1 | s) + (1 | d) + (1 | dept), d, REML = FALSE)), 3),
  "counts glmmTMB" = report(function() loglik(glmmTMB(y ~ x + (1 | g), d, poisson)), 1, FALSE),
  "counts lme4" = report(function() loglik(glmer(y ~ x + (1 | g), d, poisson)), 1, FALSE)
)
