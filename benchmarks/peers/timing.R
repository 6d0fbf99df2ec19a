# Prints the median seconds of `work` after one call to warm up, and what it returns, as JSON.
report <- function(work, repeats) {
  value <- suppressWarnings(work())
  seconds <- replicate(repeats, system.time(suppressWarnings(work()))[["elapsed"]])
  cat(jsonlite::toJSON(list(seconds = median(seconds), value = value), auto_unbox = TRUE, digits = NA, na = "null"))
}
arguments <- commandArgs(trailingOnly = TRUE)
