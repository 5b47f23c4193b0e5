name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Live R on each machine. The macOS run is what would confirm the model of Apple silicon.
  live-r:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash -el {0}
    env:
      PYDIANA_REQUIRE_R: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
      - run: python -m pip install --editable ".[test]"
      - run: python -m pydiana parity --cases 2000 --out parity-report
      - run: python -m pytest -n auto --dist worksteal
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: parity-${{ matrix.os }}
          path: parity-report

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install --editable ".[test,lint]"
      - run: ruff check . && ruff format --check . && mypy && lint-imports
