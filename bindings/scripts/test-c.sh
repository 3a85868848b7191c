# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test c: C projects outside the checkout, against the CMake package.

checked() {
    valgrind --quiet --error-exitcode=1 --leak-check=full "$@"
}

cmake_project() {
    need_packages cmake valgrind make gcc g++
    stage_c "$scratch/tracerline"
    cp -r "$root/bindings/c" "$root/bindings/cpp" "$scratch"
    cp "$root/crates/tracerline-c/tests/0.1/tracerline.h" "$scratch/c/released"
    cp -r "$root/crates/tracerline-c/tests/0.2" "$scratch/c/released"
    from_manual c c 1 >"$scratch/c/first_shot.c"
    from_manual c cpp 1 >"$scratch/cpp/first_shot.cpp"
    cmake -S "$scratch/$1" -B "$scratch/build" -DCMAKE_PREFIX_PATH="$scratch/tracerline" >/dev/null
    cmake --build "$scratch/build" --parallel 2 >/dev/null
}

first_shot_hits() {
    checked "$scratch/build/first_shot" | diff <(echo "actor 2 takes 25") -
}

records_a_match() {
    checked "$scratch/build/recording" "$scratch/turret.tlr"
    cargo run --quiet --locked --manifest-path "$root/Cargo.toml" -- replay "$scratch/turret.tlr" 2>&1 |
        grep -v '^digest\|^recorded' | diff <(printf 'steps     90\nevents    1 recorded, 0 differ\n') -
}

test_c() {
    cmake_project c
    # A later field could land in padding, which an older game leaves unset.
    step "no struct has padding" gcc -fsyntax-only -Wpadded -Werror -x c "$scratch/tracerline/include/tracerline.h"
    step "three players, static" plays_the_case checked "$scratch/build/three_players" "$weapons"
    step "three players, shared" plays_the_case checked "$scratch/build/three_players_shared" "$weapons"
    step "three players, built against 0.1" plays_the_case checked "$scratch/build/old_three_players" "$weapons"
    step "the structs of 0.1" checked "$scratch/build/old_sizes"
    step "claims and checks, built against 0.2" checked "$scratch/build/old_claims"
    step "abilities, built against 0.2" checked "$scratch/build/old_abilities"
    step "claims and checks" checked "$scratch/build/claims"
    step "abilities" checked "$scratch/build/abilities"
    step "refusals" checked "$scratch/build/refusals"
    step "a recording" records_a_match
    step "the manual's example" first_shot_hits
}
