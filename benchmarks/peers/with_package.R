# Wilks's own package. The arguments are its library, the server, a file, "new" or "same", and the models.
source("timing.R")
library(wilks, lib.loc = arguments[1])
Sys.setenv(WILKS_URL = arguments[2])
frame <- read.csv(arguments[3], stringsAsFactors = TRUE)
report(function() {
  if (arguments[4] == "new") frame$dbh[1] <<- frame$dbh[1] + 1e-9
  min(AIC(compare(as.list(arguments[-(1:4)]), frame)))
}, 15)
