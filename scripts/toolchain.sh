# shellcheck shell=bash disable=SC2034,SC2154
# Finds or installs LLVM 22 and the build tools. Sourced by the other scripts, which set $root.

preset=${CUDALINT_PRESET:-release}
build=$root/build
[[ $preset == release ]] || build+=-$preset
conda_prefix=$root/.toolchain
conda_packages=('llvmdev=22' 'clangdev=22' 'clangxx=22' 'lld=22' cmake ninja zlib zstd-static)
[[ ! -d $conda_prefix/bin ]] || PATH=$conda_prefix/bin:$PATH

have() { command -v "$1" >/dev/null; }

# Sets $llvm to the first LLVM 22 that has Clang's headers and static libraries.
find_llvm() {
  local config
  for config in "${LLVM_ROOT:-}/bin/llvm-config" "$conda_prefix/bin/llvm-config" llvm-config-22 \
    /usr/lib/llvm-22/bin/llvm-config llvm-config; do
    if have "$config" && [[ $("$config" --version) == 22.* ]]; then
      llvm=$("$config" --prefix)
      [[ -f $llvm/lib/libclangCodeGen.a && -f $llvm/lib/libLLVMCore.a && -f $llvm/lib/clang/22/include/stddef.h ]] && return
    fi
  done
  return 1
}

# Sets $c_compiler and $cxx_compiler: the user's choice, else that LLVM's Clang, else the system's.
find_compiler() {
  c_compiler=${CC:-$llvm/bin/clang} cxx_compiler=${CXX:-$llvm/bin/clang++}
  have "$cxx_compiler" || c_compiler=cc cxx_compiler=c++
  have "$cxx_compiler"
}

has_header() { [[ -f /usr/include/$1 || -f /usr/local/include/$1 || -f $llvm/include/$1 ]]; }

has_cmake() { have cmake && printf '3.25\n%s\n' "$(cmake --version | grep -o '[0-9][0-9.]*' | head -1)" | sort -VC; }

is_ready() {
  find_llvm && find_compiler && has_cmake && have ninja && has_header zlib.h && has_header zstd.h &&
    { [[ $1 != tests ]] || has_header gmock/gmock.h; }
}

# Installs Debian packages, if this user can and the first of them is on offer.
install_debian() {
  local as_root=()
  have apt-get || return 1
  if [[ $(id -u) != 0 ]]; then
    have sudo && { sudo -n true 2>/dev/null || [[ -t 0 ]]; } || return 1
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || true
  apt-cache show "$1" >/dev/null 2>&1 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Installs conda-forge packages into .toolchain/, with whichever client the user has.
install_conda() {
  local client action=create
  [[ ! -d $conda_prefix/conda-meta ]] || action=install
  for client in micromamba mamba conda; do
    if have "$client"; then
      "$client" "$action" -y -q -p "$conda_prefix" --override-channels -c conda-forge "$@" || return 1
      PATH=$conda_prefix/bin:$PATH
      return
    fi
  done
  return 1
}

# require_toolchain [tests]
require_toolchain() {
  local wanted=${1:-}
  local debian=(llvm-22-dev libclang-22-dev clang-22 lld-22 g++ cmake ninja-build ccache zlib1g-dev libzstd-dev libgmock-dev)
  local conda=("${conda_packages[@]}" gmock)
  is_ready "$wanted" || { install_debian "${debian[@]}" && is_ready "$wanted"; } ||
    { install_conda "${conda[@]}" && is_ready "$wanted"; } || {
    echo "cudalint: error: building needs LLVM and Clang 22 with their static libraries, CMake 3.25 and Ninja. Run one of:"
    echo "  sudo apt-get install ${debian[*]}"
    echo "  conda create -p $conda_prefix -c conda-forge ${conda[*]}"
    echo "or set LLVM_ROOT to an LLVM 22 of your own."
    exit 2
  }
}

# Clang's sanitizers come in a package of their own. Call require_toolchain first.
require_sanitizer_runtime() {
  echo 'int main() {}' | "$cxx_compiler" -x c++ -fsanitize=address,undefined -o /dev/null - 2>/dev/null ||
    install_debian libclang-rt-22-dev || install_conda 'compiler-rt=22'
}
