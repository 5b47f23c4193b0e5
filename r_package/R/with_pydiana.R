with_pydiana <- function(expr) {
  python() # fail now, and not inside a try() that would hide it
  original <- cluster::diana
  # A marked copy, so that nobody's own pydiana::diana is mistaken for it and replaced on exit.
  stand_in <- structure(diana, replaces = "cluster::diana")
  on.exit(replace_diana(stand_in, original))
  replace_diana(original, stand_in)
  expr
}
