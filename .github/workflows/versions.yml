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
        include:
          - { python: "3.11", resolution: lowest-direct }
          - { python: "3.11", resolution: highest }
          - { python: "3.12", resolution: highest }
          - { python: "3.13", resolution: highest }
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "${{ matrix.python }}" }
      - run: packaging/check-versions python${{ matrix.python }} ${{ matrix.resolution }}
