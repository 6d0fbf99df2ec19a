# Times the fit of one model with its tests or its means. The arguments are the work's name and a file.
suppressMessages({library(MASS); library(lmerTest); library(emmeans)})
emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf)
source("timing.R")
d <- read.csv(arguments[2], stringsAsFactors = TRUE)
last <- function(values) values[length(values)]
fit <- switch(sub(".* ", "", arguments[1]),
  normal = function() lm(y ~ a * b + x, d),
  poisson = function() glm(count ~ a * b + x, poisson, d),
  negbin = function() glm.nb(count ~ a * b + x, d),
  mixed = function() lmer(y ~ a * b + x + (1 | site), d))
work <- function() {
  m <- fit()
  if (startsWith(arguments[1], "means")) {
    cells <- emmeans(m, ~ a | b)
    summary(cells)
    return(last(summary(pairs(cells), infer = TRUE)$estimate))
  }
  if (!inherits(m, "merMod")) return(car::Anova(m)["a:b", if (inherits(m, "glm")) "LR Chisq" else "F value"])
  ranova(m)
  anova(m, type = 2)["a:b", "F value"]
}
# The clock counts whole milliseconds, so small jobs are timed ten at once.
times <- if (nrow(d) < 1000) 10 else 1
report(function() list(times = times, figure = replicate(times, suppressMessages(work()))[1]), if (times > 1) 7 else 3)
