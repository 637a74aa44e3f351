# Runs a CUDA project's tests on a runner that has no GPU. Copy it to .github/workflows/, and set the repository
# variables PTXKIT_URL and PTXKIT_REV to ptxkit's Git address and to the commit to use.
name: CUDA tests
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-24.04
    env:
      PTXKIT_DEVICE: cpu
      PTXKIT_ARCH: cpu
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        id: ptxkit
        with:
          key: ptxkit-${{ vars.PTXKIT_REV }}
          path: |
            ~/.cargo/bin/ptxkit
            ~/.local/share/ptxkit
      - if: steps.ptxkit.outputs.cache-hit != 'true'
        run: cargo install --locked --git ${{ vars.PTXKIT_URL }} --rev ${{ vars.PTXKIT_REV }} ptxkit
      - run: ptxkit setup
      - run: cmake -B build -DCMAKE_TOOLCHAIN_FILE="$(ptxkit cmake-toolchain)"
      - run: cmake --build build --parallel
      - run: ctest --test-dir build --output-on-failure
      - run: ptxkit exec --check-json findings.json -- ctest --test-dir build --output-on-failure
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: findings.json
