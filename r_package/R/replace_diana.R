# Put the function `new` wherever a call of diana() would now find `old`: in cluster's namespace,
# among the imports of every loaded package, and on the search path.
#
# `pydiana parity --script` reads this file too, so it must need nothing else in the package.
replace_diana <- function(old, new) {
  force(old)
  imports <- lapply(loadedNamespaces(), function(name) parent.env(asNamespace(name)))
  attached <- lapply(seq_along(search()), as.environment)
  for (place in c(asNamespace("cluster"), imports, attached)) {
    if (!identical(get0("diana", place, inherits = FALSE), old)) next
    locked <- bindingIsLocked("diana", place)
    # R has no other way to reach a function that a package has already imported.
    base::unlockBinding("diana", place)
    assign("diana", new, envir = place)
    if (locked) lockBinding("diana", place)
  }
}
