//! The one texture that every quad shares, made in code.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

const CELL_PIXELS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Dot,
    /// Its head is on the right.
    Streak,
    Star,
    Puff,
    Hole,
    Crack,
    Splat,
}

impl Cell {
    const ALL: [Self; 7] = [Self::Dot, Self::Streak, Self::Star, Self::Puff, Self::Hole, Self::Crack, Self::Splat];

    /// Its left and right edges in the texture.
    pub fn span(self) -> (f32, f32) {
        let width = 1.0 / Self::ALL.len() as f32;
        (f32::from(self as u8) * width, f32::from(self as u8 + 1) * width)
    }

    /// At a point from -1 to 1 each way.
    fn opacity(self, at: Vec2) -> f32 {
        let (radius, angle) = (at.length(), at.to_angle());
        let inside = |edge: f32, softness: f32| ((edge - radius) / softness).clamp(0.0, 1.0);
        let ragged =
            0.5 * ops::sin(5.0 * angle) + 0.3 * ops::sin(9.0 * angle + 1.0) + 0.2 * ops::sin(14.0 * angle + 2.0);
        match self {
            Self::Dot => inside(0.97, 0.97).powi(5),
            Self::Streak => {
                let along = (0.5 * (at.x + 0.97)).max(0.0) * ((0.97 - at.x) * 12.0).clamp(0.0, 1.0);
                along * (0.97 - at.y.abs()).max(0.0).powi(3)
            }
            Self::Star => {
                let reach = 0.45 + 0.5 * ops::cos(2.5 * angle).abs().powi(8);
                inside(reach, reach).powi(3)
            }
            Self::Puff => inside(0.85 + 0.08 * ragged, 0.75).powi(2),
            Self::Hole => inside(0.3 + 0.05 * ragged, 0.08).max(0.55 * inside(0.8 + 0.15 * ragged, 0.6)),
            Self::Crack => {
                let spokes = (angle + 0.25 * ops::sin(3.0 * angle) + 0.06 * ops::sin(9.0 * radius)) * 9.0 / TAU;
                let spoke = 1.0 - (spokes - spokes.round()).abs() * radius * 24.0;
                let ring = 0.6 - (radius - 0.38 - 0.05 * ragged).abs() * 20.0;
                spoke.max(ring).max(inside(0.16, 0.08)).max(0.0) * inside(0.95, 0.5)
            }
            Self::Splat => inside(0.62 + 0.3 * ragged, 0.08),
        }
    }
}

pub(super) fn image() -> Image {
    let size = Extent3d { width: CELL_PIXELS * Cell::ALL.len() as u32, height: CELL_PIXELS, depth_or_array_layers: 1 };
    let centred = |pixel: u32| ((pixel % CELL_PIXELS) as f32 + 0.5) * 2.0 / CELL_PIXELS as f32 - 1.0;
    let pixels = (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y))).flat_map(|(x, y)| {
        let opacity = Cell::ALL[(x / CELL_PIXELS) as usize].opacity(Vec2::new(centred(x), centred(y)));
        [255, 255, 255, (opacity * 255.0) as u8]
    });
    let format = TextureFormat::Rgba8UnormSrgb;
    let image = Image::new(size, TextureDimension::D2, pixels.collect(), format, RenderAssetUsages::default());
    Image { sampler: ImageSampler::linear(), ..image }
}
