name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Some tests need root, for namespaces and other users.
          - os: ubuntu-24.04
            image: gcc:16
          - os: macos-26
            image: ""
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.image }}
      options: --privileged --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: lukka/get-cmake@latest
        with:
          cmakeVersion: "~4.4.0"
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: make test
      - uses: ./tools/ci
        with:
          run: build/tests/bin/standalone draw
