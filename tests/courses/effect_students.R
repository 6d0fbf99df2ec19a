# Does the homework of test_effect_answers.py with car, emmeans and lmerTest, and prints what R's console shows.
suppressMessages({library(MASS); library(lmerTest); library(emmeans)})
emm_options(lmer.df = "satterthwaite")
shown <- function(x) paste(capture.output(print(x)), collapse = "\n")
d <- read.csv(commandArgs(TRUE)[1])

homework <- function(m, terms) {
  cells <- emmeans(m, ~ a | b, type = "response"); main <- emmeans(m, ~ a)
  along <- emmeans(m, ~ x, at = list(x = c(1, 2, 4)))
  answers <- list(terms = terms, means = cells, mean = cells, linked = main, pairs = pairs(main), p = pairs(main),
                  within = pairs(emmeans(m, ~ a | b)), control = contrast(main, "trt.vs.ctrl", infer = TRUE),
                  along = pairs(along), slopes = emtrends(m, ~ a, "x"), ratios = confint(pairs(cells)),
                  unadjusted = pairs(main, adjust = "none"))
  lapply(answers, shown)
}
fits <- list(
  gaussian = lm(y ~ a * b + a * x, d),
  negbin = glm.nb(count ~ a * b + a * x, d),
  quasipoisson = glm(count ~ a * b + a * x, quasipoisson, d),
  gamma = glm(y ~ a * b + a * x, Gamma("log"), d))
done <- suppressMessages(lapply(fits, function(m) homework(m, car::Anova(m))))
mixed <- lmer(y ~ a * b + a * x + (1 | site), d)
done$mixed <- suppressMessages(homework(mixed, anova(lmer(y ~ a + b + x + (1 | site), d))))
done$mixed$random <- shown(ranova(mixed))
cat(jsonlite::toJSON(done, auto_unbox = TRUE))
