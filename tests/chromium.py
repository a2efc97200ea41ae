"""Chromium's flags, for tests and benchmarks: WebGL without a GPU, and no calls home."""

FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
