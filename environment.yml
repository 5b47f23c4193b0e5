name: pydiana
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - r-base=4.5
  - r-cluster
  - r-ape
  - r-vegan
  - r-reticulate
  - r-testthat
  - rpy2
