# Data frames on their way to the server, and back.

uploads <- new.env()

# Each frame is uploaded once. Text is the id of a dataset that is there already.
dataset_id <- function(data, name) {
  if (is.character(data) && length(data) == 1) return(data)
  place <- c(server_url(), Sys.getenv("WILKS_KEY"), name)
  for (known in uploads$recent) if (identical(known$place, place) && identical(known$data, data)) return(known$id)
  columns <- as_columns(data)
  levels <- lapply(Filter(function(column) nlevels(column) > 0, columns), function(column) I(levels(column)))
  body <- to_json(c(list(columns = lapply(columns, I)), if (length(levels)) list(levels = levels)))
  id <- from_json(fetch(paste0("/v1/datasets?name=", curl::curl_escape(substr(name, 1, 200))), body), FALSE)$id
  uploads$recent <- c(list(list(place = place, data = data, id = id)), utils::head(uploads$recent, 4))
  id
}

# By the clock of its own zone, as it is shown, so that midnight stays on its day.
clock_time <- function(time) format(as.POSIXct(time), "%Y-%m-%dT%H:%M:%OS3")

# R's `as.numeric` gives a factor's codes and a time's seconds, where Wilks's gives labels and days.
refuse_conversions <- function(text, data) {
  for (name in names(Filter(function(column) inherits(column, c("factor", "POSIXt")), data))) {
    if (any(grepl(sprintf("as.numeric(%s)", gsub(" ", "", name)), gsub("[` ]", "", text), fixed = TRUE))) {
      detail <- sprintf("`as.numeric(%s)` would not mean what it does in R.", name)
      refuse_call(detail, "Put the numbers that you want in a column of the data.")
    }
  }
}

# Text becomes a factor here, so that its reference level is the one that R's own functions would take.
as_columns <- function(data) {
  if (!is.list(data) && !is.matrix(data) && !is.table(data)) {
    refuse_call(sprintf("A %s is no table.", class(data)[1]), "Give a data frame.")
  }
  if (inherits(data, c("wilks_result", "wilks_model"))) {
    refuse_call("A model is no table.", "Put several models in a list().")
  }
  if (!is.data.frame(data)) data <- data.frame(data, check.names = FALSE)
  if (anyDuplicated(names(data))) {
    refuse_call(sprintf("Two columns are named `%s`.", names(data)[anyDuplicated(names(data))]), "Rename one.")
  }
  Map(names(data), data, f = function(name, column) {
    if (inherits(column, "POSIXt")) return(clock_time(column))
    if (!is.atomic(column) || NCOL(column) > 1 || is.complex(column)) {
      refuse_call(sprintf("`%s` is not one column of numbers, text or dates.", name), "Split it, or leave it out.")
    }
    if (inherits(column, "Date")) return(format(column, "%Y-%m-%d"))
    if (is.factor(column)) return(factor(column, stats::na.omit(levels(column))))
    if (is.character(column)) return(factor(as.vector(column)))
    if (is.logical(column)) as.vector(column) else as.numeric(column)
  })
}

# An apostrophe that keeps a spreadsheet from running a cell is no part of it.
unescaped <- function(text) sub("^'(?=\\s*[-+=@])", "", text, perl = TRUE)

read_table <- function(bytes) {
  table <- utils::read.csv(text = as_text(bytes), check.names = FALSE, encoding = "UTF-8", colClasses = "character")
  names(table) <- unescaped(names(table))
  # R would read a column that holds only "F", for female, as FALSE.
  table[] <- lapply(lapply(table, unescaped), function(cells) {
    if (any(cells %in% c("T", "F"))) factor(cells) else utils::type.convert(cells, as.is = FALSE)
  })
  table
}

example_data <- function(name) read_table(fetch(paste0("/v1/examples/", curl::curl_escape(name))))
