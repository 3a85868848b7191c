//! Sound, made in code: each is a falling tone mixed with filtered noise.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use bevy::audio::{AddAudioSource, ChannelCount, SampleRate, Source, SpatialScale, Volume};
use bevy::prelude::*;
use bevy_tracerline::{Cue, ShotEffect, Viewer, WeaponTable};

use crate::game::weapons::{GUNS, gun_named};

const RATE: SampleRate = SampleRate::new(44_100).unwrap();
const VOICES: usize = 24;
/// The most sounds that start in one frame. The nearest win.
const MOST_AT_ONCE: usize = 4;

#[derive(Asset, TypePath, Clone)]
struct Clip {
    samples: Arc<[f32]>,
    played: usize,
}

impl Clip {
    /// `noise` is its share of the mix, and `brightness`, from 0 to 1, opens its filter.
    fn new(seconds: f32, [from_hz, to_hz]: [f32; 2], noise: f32, brightness: f32) -> Self {
        let (rate, mut random) = (RATE.get() as f32, fastrand::Rng::with_seed(3));
        let (count, mut phase, mut hiss) = ((seconds * rate) as usize, 0.0, 0.0);
        let samples = (0..count).map(|index| {
            let left = 1.0 - index as f32 / count as f32;
            phase = (phase + to_hz.lerp(from_hz, left.powi(3)) / rate) % 1.0;
            hiss = hiss.lerp(2.0 * random.f32() - 1.0, brightness);
            let mix = ops::sin(phase * TAU).lerp(hiss / brightness.sqrt(), noise);
            mix.clamp(-1.0, 1.0) * left.powi(3) * (index as f32 / 40.0).min(1.0)
        });
        Self { samples: samples.collect(), played: 0 }
    }
}

impl Iterator for Clip {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.played += 1;
        self.samples.get(self.played - 1).copied()
    }
}

impl Source for Clip {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

impl Decodable for Clip {
    type Decoder = Self;

    fn decoder(&self) -> Self {
        self.clone()
    }
}

#[derive(Resource)]
struct Sounds {
    guns: [Handle<Clip>; GUNS.len()],
    /// A wall, glass, a blast, a near miss and the hit marker.
    others: [Handle<Clip>; 5],
    /// Taken in turn, so no entity is spawned for a sound.
    voices: [Entity; VOICES],
}

impl FromWorld for Sounds {
    fn from_world(world: &mut World) -> Self {
        let voices = std::array::from_fn(|_| world.spawn(Transform::default()).id());
        let mut clips = world.resource_mut::<Assets<Clip>>();
        let guns = [
            Clip::new(0.16, [420.0, 90.0], 0.6, 0.35),
            Clip::new(0.4, [180.0, 45.0], 0.75, 0.18),
            Clip::new(0.6, [2400.0, 110.0], 0.2, 0.6),
            Clip::new(0.25, [220.0, 60.0], 0.25, 0.08),
            Clip::new(0.7, [90.0, 300.0], 0.8, 0.12),
            Clip::new(0.14, [160.0, 420.0], 0.15, 0.1),
        ];
        let others = [
            Clip::new(0.06, [900.0, 300.0], 0.8, 0.3),
            Clip::new(0.25, [4200.0, 3600.0], 0.45, 0.95),
            Clip::new(1.2, [110.0, 28.0], 0.7, 0.04),
            Clip::new(0.09, [3000.0, 700.0], 0.6, 0.8),
            Clip::new(0.09, [1500.0, 1500.0], 0.0, 1.0),
        ];
        Self { guns: guns.map(|clip| clips.add(clip)), others: others.map(|clip| clips.add(clip)), voices }
    }
}

pub fn plugin(app: &mut App) {
    app.add_audio_source::<Clip>()
        .init_resource::<Sounds>()
        .register_required_components_with::<Viewer, SpatialListener>(|| SpatialListener::new(0.3))
        .add_systems(Update, play);
}

fn play(
    mut commands: Commands,
    mut effects: MessageReader<ShotEffect>,
    ear: Single<&Transform, With<Viewer>>,
    (sounds, table): (Res<Sounds>, Res<WeaponTable>),
    mut turn: Local<usize>,
) {
    let [wall, glass, blast, near_miss, marker] = &sounds.others;
    let heard = effects.read().filter_map(|effect| match *effect {
        ShotEffect::Muzzle { source, at, .. } => Some((&sounds.guns[gun_named(table.name(source.weapon))?], at, 0.3)),
        ShotEffect::Impact(impact) => {
            Some((if impact.cue == Cue::named("glass") { glass } else { wall }, impact.at, 0.15))
        }
        ShotEffect::Blast { at, .. } => Some((blast, at, 0.8)),
        ShotEffect::NearMiss { at, .. } => Some((near_miss, at, 0.2)),
        ShotEffect::Confirm { .. } => Some((marker, ear.translation, 0.2)),
        _ => None,
    });
    let mut heard: Vec<_> = heard.collect();
    heard.sort_by_key(|&(_, at, volume)| (at.distance(ear.translation) / volume) as u32);
    for (clip, at, volume) in heard.into_iter().take(MOST_AT_ONCE) {
        *turn = (*turn + 1) % VOICES;
        let settings = PlaybackSettings::ONCE.with_spatial(true).with_spatial_scale(SpatialScale::new(0.1));
        let voice =
            (AudioPlayer(clip.clone()), settings.with_volume(Volume::Linear(volume)), Transform::from_translation(at));
        commands.entity(sounds.voices[*turn]).remove::<SpatialAudioSink>().insert(voice);
    }
}
