//! Over random weapons and unchanging levels, the server's strikes and each viewer's impacts are the same points.

use fastrand::Rng;
use tracerline_sim::Scenario;

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}

fn weapon(random: &mut Rng) -> String {
    let speed = 10_f64.powf(between(random, 0.7, 3.1));
    let flight = match random.u8(..6) {
        0 => "speed = 'instant'".to_string(),
        1 => format!("speed = {speed}"),
        2 => format!("speed = {speed}, gravity_scale = {}", between(random, -1.0, 3.0)),
        3 => {
            format!("speed = {speed}, gravity_scale = 1, drag = {{ model = 'linear', per_second = {} }}", random.f64())
        }
        model => {
            let (model, bc) = (if model == 4 { "G1" } else { "G7" }, between(random, 0.01, 0.5));
            format!("speed = {speed}, gravity_scale = 1, drag = {{ model = '{model}', bc = {bc} }}")
        }
    };
    let (angle, count, restitution) = (between(random, 0.0, 120.0).min(90.0), random.u8(..12), random.f64());
    format!(
        "weapon.gun = {{ {flight}, damage = 1, lifetime = 1.5, pellets = {}, spread = 25, penetration = {}, \
         ricochet = {{ angle = {angle}, count = {count}, restitution = {restitution} }} }}\n",
        random.u8(1..5),
        between(random, -1.0, 3.0).max(0.0),
    )
}

fn scenario(random: &mut Rng) -> String {
    let mut text = format!("duration = 3\nwind = [{}, 0, 3]\n{}", between(random, -9.0, 9.0), weapon(random));
    text += "material = { wood = { resistance = 1 }, foil = { resistance = 2, thickness = 0.01 } }\n";
    text += "[[block]]\nmin = [-90, -3, -90]\nmax = [90, -2, 90]\n";
    for _ in 0..25 {
        let min = [between(random, 1.0, 12.0), between(random, -4.0, 3.0), between(random, -8.0, 6.0)];
        let max = [
            min[0] + between(random, 0.01, 1.0),
            min[1] + between(random, 0.1, 4.0),
            min[2] + between(random, 0.1, 4.0),
        ];
        text += &format!(
            "[[block]]\nmin = {min:?}\nmax = {max:?}\nmaterial = '{}'\n",
            ["wood", "foil", "rock"][random.usize(..3)]
        );
    }
    for (name, ping, frame_rate) in [("A", 0.1, 60), ("B", 0.2, 144), ("C", 0.0, 23)] {
        text += &format!(
            "[[player]]\nname = '{name}'\nat = [0, 0, 0]\nhitboxes = []\nping = {ping}\nframe_rate = {frame_rate}\n"
        );
    }
    text + "[[fire]]\nby = 'A'\nweapon = 'gun'\ntime = 0.1\nhold = 0.4\ndirection = [1, -0.1, 0]\n"
}

#[test]
fn strikes_and_impacts_are_the_same_points_to_the_bit() {
    let mut compared = 0;
    for seed in 0..120 {
        let text = scenario(&mut Rng::with_seed(seed));
        let mut points: [Vec<String>; 4] = Default::default();
        let collect = |event: &tracerline_sim::LogEvent| {
            let text = |key| event.text(key);
            assert_ne!(text("event"), Some("retract"), "seed {seed}");
            if matches!(text("event"), Some("strike" | "impact")) {
                let machine =
                    [None, Some("A"), Some("B"), Some("C")].iter().position(|&name| name == text("viewer")).unwrap();
                let pellet = ["shot", "pellet"].map(|key| event.number(key).unwrap());
                points[machine].push(format!("{:?}", (pellet, text("material"), event.vector("at").unwrap())));
            }
        };
        Scenario::from_toml(&text, "random.toml").unwrap().run(collect).unwrap();
        points.iter_mut().for_each(|points| points.sort());
        assert!(
            points.iter().all(|viewer| *viewer == points[0]),
            "seed {seed}: {:?}\n{text}",
            points.each_ref().map(Vec::len)
        );
        compared += points[0].len();
    }
    assert!(compared > 1500, "{compared}");
}
