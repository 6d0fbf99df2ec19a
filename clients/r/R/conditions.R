# Wilks's refusals and warnings, as R's conditions.

# With functions in the place of routes.
in_r <- function(text) {
  for (route in names(ANALYSES)) {
    text <- gsub(sprintf("/v1/%s(?![\\w-])", route), paste0(ANALYSES[[route]]$name, "()"), text, perl = TRUE)
  }
  text
}

# `problem` is the server's, or has its `code`, `detail` and `hint`.
refuse <- function(problem) {
  at <- problem$position
  marked <- if (!is.null(at)) {
    before <- sub("(?s).*\n", "", substr(at$text, 1, at$start), perl = TRUE)
    rest <- sub("(?s)\n.*", "", substring(at$text, at$start + 1), perl = TRUE)
    carets <- strrep("^", max(min(at$end - at$start, nchar(rest)), 1))
    paste0("  ", c(paste0(before, rest), paste0(strrep(" ", nchar(before, "width")), carets)))
  }
  message <- paste(c(in_r(problem$detail), marked, in_r(problem$hint)), collapse = "\n")
  classes <- c(paste0("wilks_", problem$code), "wilks_error")
  stop(errorCondition(message, code = problem$code, hint = problem$hint, problem = problem, class = classes))
}

refuse_call <- function(detail, hint = NULL) refuse(list(code = "invalid_request", detail = detail, hint = hint))

signal_warnings <- function(notices) {
  for (at in seq_len(NROW(notices))) {
    classes <- c(paste0("wilks_", notices$code[at]), "wilks_warning")
    warning(warningCondition(in_r(notices$message[at]), code = notices$code[at], class = classes))
  }
}
