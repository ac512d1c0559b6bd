#!/usr/bin/env bash
# Installs a build, moves it, and uses it as a user would.
# usage: installation.sh SOURCE BUILD [options for configuring the example]
set -euxo pipefail
source=$1 build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$build" --prefix first >/dev/null
mv first "the prefix"
prefix=$PWD/the\ prefix
data=$prefix/share/lanewise

"$prefix/bin/lanewise" run "$data/samples/workloads/saxpy/glsl.yaml"
gzip -dc "$prefix/share/man/man1/lanewise.1.gz" >lanewise.1
grep -q '^\.SS disasm' lanewise.1
grep -qF '.B "\-\-max\-steps N"' lanewise.1
if [[ -e $build/lanewise-gui ]]; then
    test -e "$prefix/share/applications/lanewise.desktop"
    ASAN_OPTIONS=detect_leaks=0 XDG_DATA_HOME=$scratch DISPLAY='' "$prefix/bin/lanewise" debug --screenshot start.png
    test -s start.png
fi

# Debian 12's runtime is GCC 12's. No installed binary may need its libstdc++, or a newer symbol of libgcc_s.
if [[ $LANEWISE_SANITIZE == "" ]]; then
    objdump --dynamic-syms "$prefix"/bin/* "$prefix"/libexec/lanewise/* "$prefix"/lib*/liblanewise.so >symbols
    grep -q GLIBC_ symbols
    if grep -E 'GLIBCXX_|CXXABI_|GCC_1[3-9]' symbols; then exit 1; fi
fi

cmake -S "$data/examples/oracle" -B installed -DCMAKE_PREFIX_PATH="$prefix" "${@:3}" >/dev/null
cmake --build installed
installed/formula_test

# Building this too would be building Lanewise again.
cmake -S "$data/examples/oracle" -B along -DLANEWISE_SOURCE="$source" "${@:3}" >/dev/null
if grep -qi '^[^/#].*\(imgui\|sdl2\)' along/CMakeCache.txt; then
    echo "a build without the window looked for its libraries" >&2
    exit 1
fi
