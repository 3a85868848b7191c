# shellcheck shell=bash disable=SC2154 # bindings/test sets the variables.
# bindings/test godot: the add-on, in a headless Godot.

# Godot goes on after an error in a script, so its output is searched for one.
in_godot() {
    local log
    log=$(mktemp "$scratch/log.XXXXXX")
    if ! HOME=$scratch timeout 120 "$GODOT" --headless --no-header --path "$scratch/demo" "$@" 2>"$log" ||
        grep -E 'ERROR|WARNING' "$log" | grep -v -E "${allowed:-^$}" >/dev/null; then
        cat "$log" >&2
        return 1
    fi
}

over_enet() {
    in_godot --script tests/over_enet.gd -- --port=0 >"$scratch/server.txt" &
    server=$!
    until [ -s "$scratch/demo/port" ]; do
        kill -0 "$server"
        sleep 0.1
    done
    in_godot --script tests/over_enet.gd -- --client "--port=$(<"$scratch/demo/port")"
    wait "$server"
    server=
    tail -n 1 "$scratch/server.txt"
}

# godot_test NAME ARGUMENTS...
godot_test() {
    in_godot --fixed-fps 60 --script "tests/$1.gd" -- "${@:2}"
}

# For tests that make a game's mistakes on purpose, which the library warns of.
godot_test_with_mistakes() {
    allowed='WARNING.*Tracerline: ' godot_test "$@"
}

first_shot_in_godot() {
    from_manual godot gdscript 1 >"$scratch/demo/first_shot.gd"
    printf '[gd_scene format=3]\n[ext_resource type="Script" path="res://first_shot.gd" id="1"]\n%s\n%s\n' \
        '[node name="First" type="Node3D"]' 'script = ExtResource("1")' >"$scratch/demo/first_shot.tscn"
    in_godot --fixed-fps 60 --quit-after 10 first_shot.tscn | diff <(echo "actor 2 takes 25") -
}

test_godot() {
    local physics
    need_godot
    mkdir "$scratch/demo"
    cp -r "$root"/bindings/godot/{demo/*.*,tests} "$scratch/demo"
    stage_godot "$scratch/demo/addons/tracerline"
    # The editor writes this list when it first opens a project.
    mkdir "$scratch/demo/.godot"
    echo res://addons/tracerline/tracerline.gdextension >"$scratch/demo/.godot/extension_list.cfg"
    step "the demo, as a server and a client over ENet" over_enet
    step "the manual's example" first_shot_in_godot
    for physics in GodotPhysics3D "Jolt Physics"; do
        printf '[physics]\n3d/physics_engine="%s"\n' "$physics" >"$scratch/demo/override.cfg"
        step "three players, on $physics" plays_the_case godot_test three_players "$weapons"
        step "hitboxes and the level, on $physics" godot_test_with_mistakes world
    done
    step "the nodes" godot_test_with_mistakes nodes
}
