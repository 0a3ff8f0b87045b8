# shellcheck shell=bash
# What `prepare` and `run` agree on. A program is one source file, or a folder of them.

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")

# Prints the programs in a folder; with ONLY set, those whose names match it.
programs_in() {
  find "$1" -mindepth 1 -maxdepth 1 \( -type d -o -name '*.cu' \) | sort | awk -F/ '$NF ~ ENVIRON["ONLY"]'
}

sources_of() {
  find "$1" -name '*.cu' -o -name '*.cpp' | sort
}

name_of() {
  local file=${1##*/}
  echo "${file%.*}"
}

# Prints what the `// flags:` lines of the given files ask of nvcc.
flags_of() {
  sed -n 's|^// flags: ||p' "$@" | tr '\n' ' '
}

# Prints every flag with which nvcc compiles a source file of a program.
compile_flags() {
  local program=$1 source=$2
  echo "-std=c++17 --extended-lambda -I$root/runtime-shim/include -I${program%/*} $(flags_of "$source")"
}
