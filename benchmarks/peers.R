# Usage: Rscript peers.R PACKAGE MODEL FOLDER
# Fits at the package's defaults, and prints the least seconds of a few runs and the log-likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(arguments[1], character.only = TRUE))
read <- function(name) as.matrix(read.csv(file.path(arguments[3], name)))
responses <- read("responses.csv")
qmatrix <- read("qmatrix.csv")

fit <- switch(arguments[1],
  GDINA = function() logLik(GDINA(responses, qmatrix, model = arguments[2], verbose = 0)),
  CDM = switch(arguments[2],
    DINA = function() logLik(din(responses, qmatrix, progress = FALSE)),
    GDINA = function() logLik(gdina(responses, qmatrix, progress = FALSE))
  )
)
seconds <- c()
while (length(seconds) < 5 && sum(seconds) < 3) {
  seconds <- c(seconds, system.time(likelihood <- fit())[["elapsed"]])
}
cat("\n", min(seconds), format(as.numeric(likelihood), digits = 15), "\n")
