# Plays the authors for audit_proof.py, with no code of pydiana's.
#
#     Rscript audit_publish.R ANALYSES.R FOLDER
#
# For each analysis it writes the raw table, the printed output, and what the text states.

library(cluster)
arguments <- commandArgs(trailingOnly = TRUE)
published <- NULL

analysis <- function(title, data, stated, style, script) {
  id <- NROW(published) + 1
  path <- function(ending) file.path(arguments[2], paste0(id, ending))
  frame <- as.data.frame(data)
  write.csv(frame, path(".csv"), row.names = .row_names_info(frame) > 0)
  scope <- list2env(list(raw = data), parent = globalenv())
  code <- substitute(script)
  printed <- suppressWarnings(capture.output(invisible(eval(code, scope))))
  writeLines(paste0(if (style == "knitr") "## ", printed), path(".txt"))
  published <<- rbind(published, data.frame(
    id, title,
    metric = c(stated$metric, "")[1], scaling = c(stated$scaling, "")[1],
    rows = length(scope$fit$order), dc = sprintf("%.17g", scope$fit$dc)
  ))
}

pdf(NULL)
source(arguments[1])
write.csv(published, file.path(arguments[2], "published.csv"), row.names = FALSE)
cat(R.version.string)
