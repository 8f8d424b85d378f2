name: Versions

on:
  workflow_dispatch:
  push:
    paths: [pyproject.toml, requirements.lock]
    tags: ["v*"]
    branches: [main]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        # Each Python that pyproject.toml allows.
        python: ["3.14", "3.15"]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "${{ matrix.python }}" }
      - run: packaging/check-versions python${{ matrix.python }}
