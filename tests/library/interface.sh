#!/usr/bin/env bash
# interface.sh HEADER SHARED STATIC: the header stands alone, and the libraries show only what they should.
set -euo pipefail
header=$1 shared=$2 static=$3
strict=(-pedantic -Wall -Wextra -Wshadow -Wconversion -Werror -fsyntax-only -include "$header" /dev/null)
cc -x c -std=c99 "${strict[@]}"
c++ -x c++ -std=c++11 -Wold-style-cast "${strict[@]}"

echo "The shared library exports the header's functions, and nothing else."
declared() { grep -hE '^[a-z]' "$header" "${header%.h}/plugin.h" | grep -v '^static' | grep -oP 'radixlab_\w+(?=\()' | grep -vx radixlab_plugin; }
exported() { nm -D --defined-only "$shared" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }'; }
diff <(declared | sort) <(exported | sort)
[[ $(exported | wc -l) -ge 20 ]]

echo "It has a soname, and needs only the compiler's own run-time libraries."
dynamic=$(readelf -d "$shared")
grep -F '[libradixlab.so.0]' <<<"$dynamic"
if grep NEEDED <<<"$dynamic" | grep -vE '\[(lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|[a-z]*san)\.so|ld-)'; then exit 1; fi

echo "The static library's C names cannot clash with a program's."
if nm -g --defined-only "$static" | awk '$2 ~ /^[TDRB]$/ { print $3 }' | grep -vE '^(radixlab_|_)'; then exit 1; fi
