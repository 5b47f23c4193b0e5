testthat::test_check("pydiana")
