"""Configures lit. Run `lit tests`, with `--param build=DIR` for a build other than build/."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

# lit defines both before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parent
BUILD = Path(lit_config.params.get("build", ROOT / "build")).resolve()

# lit pickles the test format for its workers, so the class has to live in a module.
sys.path.append(str(TESTS))
from suite_format import SuiteTest  # noqa: E402


def cmake_setting(name: str) -> Path | None:
    cache = BUILD / "CMakeCache.txt"
    for line in cache.read_text().splitlines() if cache.exists() else []:
        if line.startswith(f"{name}:") and not line.endswith("NOTFOUND"):
            return Path(line.partition("=")[2])
    return None


def find_llvm_bin() -> Path:
    """The tests use the LLVM that the plugin was built against, and no other can load it."""
    package = cmake_setting("LLVM_DIR")
    return package.resolve().parents[2] / "bin" if package else Path("/usr/lib/llvm-22/bin")


def find_nvcc() -> Path:
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    nvcc = shutil.which("nvcc") or shutil.which(toolkit / "bin/nvcc")
    if not nvcc:
        lit_config.fatal("nvcc is not on PATH; `./dev test` installs it")
    # It may be a script that runs the real one, which knows where it is.
    command = [os.path.realpath(str(nvcc)), "--dryrun", "-E", "-x", "cu", os.devnull]
    plan = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return Path(plan.partition("#$ _HERE_=")[2].splitlines()[0]).resolve() / "nvcc"


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False)
    return listing.stdout.startswith(b"GPU")


LLVM_BIN = find_llvm_bin()
NVCC = find_nvcc()
CUDA = os.environ.get("CUDA_PATH", str(NVCC.parents[1]))

config.name = "streamtidy"
config.test_format = SuiteTest(execute_external=True)
config.suffixes = [".test", ".cu", ".cpp"]
config.excludes = ["Inputs"]
config.test_source_root = str(TESTS)
config.test_exec_root = str(BUILD / "tests")

# conda-forge keeps FileCheck and its kin in libexec.
TOOLS = [BUILD / "bin", LLVM_BIN, LLVM_BIN.parent / "libexec/llvm", NVCC.parent]
config.environment["PATH"] = os.pathsep.join([*map(str, TOOLS), os.environ["PATH"]])
config.environment["CUDA_PATH"] = CUDA
# Keeps what the tool caches out of the user's home.
config.environment["XDG_CACHE_HOME"] = str(BUILD / "tests/cache")
for variable in ("NVCC_CCBIN", "CUDA_VISIBLE_DEVICES"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]

config.substitutions += [
    ("%nvcc", str(NVCC)),
    ("%clangxx", str(LLVM_BIN / "clang++")),
    ("%clang_tidy", f"{LLVM_BIN / 'clang-tidy'} --load={BUILD / 'lib/libstreamtidy.so'}"),
    ("%cxx", os.environ.get("NVCC_CCBIN", "c++")),
    ("%editor", str(TESTS / "tool/Inputs/editor")),
    # For tests that the checkout's own .clang-tidy and build must not reach.
    ("%leave_checkout", 'away=$(mktemp -d) && trap \'rm -rf "$away"\' EXIT && cd "$away"'),
    ("%shim", str(ROOT / "runtime-shim/include")),
    ("%cuda", CUDA),
    ("%root", str(ROOT)),
    ("%build", str(BUILD)),
]

if LLVM_BIN == Path("/usr/lib/llvm-22/bin"):
    config.available_features.add("debian-llvm")

if has_gpu():
    config.available_features.add("gpu")
else:
    lit_config.note("no GPU here: the tests marked `REQUIRES: gpu` are skipped")
