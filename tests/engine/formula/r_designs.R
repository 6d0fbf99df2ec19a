# Writes r_designs.json: R's design matrices and spellings. Run it in this folder; it needs jsonlite.
d <- expand.grid(f = c("lo", "mid", "Top"), g = c("u", "v"), h = c("p", "q"), stringsAsFactors = FALSE)[-5, ]
d <- cbind(d, x = c(2, 7, 1, 8, 3, 9, 4, 6, 5, 11, 13), z = c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5) / 2,
           k = c(10, 2, 2, 1, 10, 1, 2, 10, 1, 1, 2), y = 1:11)
factors <- transform(d, f = factor(f, c("lo", "mid", "Top")))
sides <- c(
  "1", "x", "x + f", "f - 1", "0 + x", "-1 + x + f + g", "x - 1 + 1", "x + 0 - 0", "f * g", "f:g", "f:g - 1", "x:f",
  "x:f - 1", "x + x:f", "f * x", "f / x", "f / g", "f / (x + z)", "(f + g) / x", "f / g / h", "x %in% f", "g %in% f + f",
  "f * g * h", "f * g * h - f:g:h", "f * g - f", "g:f + f + g", "(f + g + x)^2", "(x + z + g + h)^3", "(x + z) * (f + g)",
  "(x + z):(f + g)", "x:z + x:f", "f:g + g:h", "x:z:f + x:z", "x + x:x", ".", ". - f - k", "(. - f - h - k)^2",
  "I(x^2) + I(x*z) + I(1/x)", "log(x+1) + sqrt(z)", "I(x > 4)", "I(x > 4):z", "factor(k)",
  "factor(k) * x", "factor(k, levels = c(10, 1, 2))", "relevel(f, ref = \"mid\")", "relevel(factor(k), \"10\")",
  "relevel(factor(k), ref = 3)", "interaction(g, h)", "poly(x, 3)", "poly(x, 1)", "poly(x, 2) * g", "poly(x, 2):poly(z, 2)",
  "poly(x, 2, raw = TRUE)", "scale(x) + scale(z, scale = FALSE)", "scale(x, center = FALSE)", "I(x - mean(x))",
  "x + offset(log(z))", "offset(x) + offset(2*z) + g", "pmin(x, 5, z*2) + ifelse(g == \"u\", x, 0)",
  "ifelse(x > 4, \"big\", \"small\")", "ifelse(x > 4, z > 2, FALSE)", "I(f %in% c(\"lo\", \"Top\"))", "I(x %% 3) + I(x %/% 3)"
)
designs <- lapply(setNames(nm = sides), function(side) {
  frame <- model.frame(as.formula(paste("y ~", side)), factors)
  matrix <- model.matrix(terms(frame), frame)
  offset <- model.offset(frame)
  list(names = I(colnames(matrix)), columns = t(unname(matrix)), offset = if (is.null(offset)) 0 else offset)
})
texts <- c(
  "-2^2", "2^3^2", "2^-1*4", "2**3", "1-2-3", "8/4/2", "-7%%3", "7%%-3", "-7%/%2", "2*7%%4", "1+2<4", "!1==2", "!0&0",
  "1|0&0", "1+!0+1", "- -1", "2*-3^2", "1e5+1e-4+123456+.5+1e15", "0.1+1e-15", "TRUE+TRUE", "1/Inf", "pmin(3,Inf)",
  "round(2.5)+round(3.5)", "round(1.234,2)", "round(1250,-2)", "log(8,base=2)", "log(base=2,8)", "log10(2)+log2(3)",
  "plogis(1,2,3)", "qlogis(0.2,scale=2)", "pnorm(1,sd=2)", "qnorm(0.2,1,2)", "factorial(5)+lfactorial(4)",
  "trunc(-1.5)+ceiling(-1.5)+floor(-1.5)", "ifelse(no=1,yes=2,3>2)", "pi*(1+2)", "2%in%c(1,2)", "3%in%1:2",
  "digamma(2)+trigamma(2)", "\"a\\\"b\"==\"a\""
)
expressions <- lapply(setNames(nm = texts), function(text) {
  list(spelling = deparse(str2lang(text)), value = as.numeric(eval(str2lang(text))))
})
entries <- function(x) paste0("{\n", paste0(
  vapply(names(x), jsonlite::toJSON, "", auto_unbox = TRUE), ": ",
  vapply(x, jsonlite::toJSON, "", auto_unbox = TRUE, digits = I(14)), collapse = ",\n"), "\n}")
cat('{"data": ', entries(as.list(d)), ',\n"designs": ', entries(designs), ',\n"expressions": ', entries(expressions), "}\n",
    sep = "", file = "r_designs.json")
