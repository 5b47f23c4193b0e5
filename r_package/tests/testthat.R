# R CMD check sets these for itself. They break the R processes that start during the tests, and
# one that conda runs when reticulate activates an environment never ends.
Sys.unsetenv(c("R_TESTS", "_R_SHLIB_BUILD_OBJECTS_SYMBOL_TABLES_"))

testthat::test_check("pydiana")
