# Prints the median seconds of `work`, after one call to warm up unless it is slow, and what it returns, as JSON.
report <- function(work, repeats, warm_up = TRUE) {
  if (warm_up) suppressWarnings(work())
  seconds <- numeric(repeats)
  for (at in seq_len(repeats)) seconds[at] <- system.time(value <- suppressWarnings(work()))[["elapsed"]]
  cat(jsonlite::toJSON(list(seconds = median(seconds), value = value), auto_unbox = TRUE, digits = NA, na = "null"))
}
arguments <- commandArgs(trailingOnly = TRUE)
