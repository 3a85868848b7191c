//! Typed arrays inside buffers. They are read in place, so a count in the file allocates nothing.

use std::borrow::Cow;

use tracerline::text::excerpt;

use super::buffers::Buffers;
use super::document;
use super::json::{Whole, item};
use crate::{Cause, LevelError};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: Whole, owner: &str) -> Result<Self, LevelError> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(refuse(format!("{code} is not a component type"), owner, "componentType")),
        })
    }

    fn check_index_type(self, owner: &str) -> Result<(), LevelError> {
        match self {
            Self::U8 | Self::U16 | Self::U32 => Ok(()),
            _ => Err(refuse("indices must be unsigned integers", owner, "componentType")),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    fn normalize(self, value: f64) -> f64 {
        match self {
            Self::I8 => (value / f64::from(i8::MAX)).max(-1.0),
            Self::U8 => value / f64::from(u8::MAX),
            Self::I16 => (value / f64::from(i16::MAX)).max(-1.0),
            Self::U16 => value / f64::from(u16::MAX),
            Self::U32 => value / f64::from(u32::MAX),
            Self::F32 => value,
        }
    }
}

fn refuse(why: impl Into<String>, owner: &str, key: &str) -> LevelError {
    Cause::malformed(why).at_key(format_args!("{owner}.{key}"))
}

/// Elements of `N` components, all known to lie within `bytes`.
struct Elements<'a, const N: usize> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: Component,
    count: usize,
}

impl<'a, const N: usize> Elements<'a, N> {
    fn new(
        buffers: &'a Buffers,
        (view, offset): (Whole, Whole),
        component: Component,
        count: usize,
        owner: &str,
    ) -> Result<Self, LevelError> {
        let (bytes, stride) = buffers.view(view, owner)?;
        let size = N * component.size();
        let stride = stride.unwrap_or(size);
        if stride < size {
            let why = format!("{stride} is less than the {size} bytes of an element of {owner}");
            return Err(refuse(why, &format!("bufferViews[{view}]"), "byteStride"));
        }
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        match bytes.get(offset.0..).filter(|bytes| bytes.len() >= needed) {
            Some(bytes) => Ok(Self { bytes: bytes.into(), stride, component, count }),
            None => {
                let why = format!("{count} elements from byte {offset} do not fit in bufferViews[{view}]");
                Err(Cause::malformed(why).at_key(owner))
            }
        }
    }

    #[cfg(feature = "draco")]
    fn packed(bytes: Vec<u8>, component: Component) -> Self {
        let stride = N * component.size();
        Self { count: bytes.len() / stride, bytes: bytes.into(), stride, component }
    }

    fn get(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|at| self.component.read(&self.bytes[index * self.stride + at * self.component.size()..]))
    }
}

/// Elements that replace some of an accessor's own.
struct Sparse<'a, const N: usize> {
    indices: Elements<'a, 1>,
    values: Elements<'a, N>,
}

impl<'a, const N: usize> Sparse<'a, N> {
    fn new(
        buffers: &'a Buffers,
        sparse: &document::Sparse,
        component: Component,
        accessor_count: usize,
        owner: &str,
    ) -> Result<Self, LevelError> {
        let (count, key) = (sparse.count.0, format!("{owner}.sparse.indices"));
        buffers.count_sparse_entries(count).map_err(|cause| cause.at_key(owner))?;
        let index_type = Component::from_code(sparse.indices.component_type, &key)?;
        index_type.check_index_type(&key)?;
        let place = (sparse.indices.buffer_view, sparse.indices.byte_offset);
        let indices = Elements::new(buffers, place, index_type, count, &key)?;
        let bound = |at: usize| if at < count { indices.get(at)[0] } else { accessor_count as f64 };
        if (0..count).any(|at| bound(at) >= bound(at + 1)) {
            let why = format!("they must rise, and stay below the accessor's count of {accessor_count}");
            return Err(Cause::malformed(why).at_key(key));
        }
        let place = (sparse.values.buffer_view, sparse.values.byte_offset);
        Ok(Self {
            indices,
            values: Elements::new(buffers, place, component, count, &format!("{owner}.sparse.values"))?,
        })
    }

    fn get(&self, index: usize) -> Option<[f64; N]> {
        let (mut low, mut high) = (0, self.indices.count);
        while low < high {
            let middle = low.midpoint(high);
            match (self.indices.get(middle)[0] as usize).cmp(&index) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(self.values.get(middle)),
            }
        }
        None
    }
}

pub struct Accessor<'a, const N: usize> {
    pub count: usize,
    component: Component,
    normalized: bool,
    /// All zeros if absent.
    dense: Option<Elements<'a, N>>,
    sparse: Option<Sparse<'a, N>>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    /// `key` is where `index` stands.
    pub fn new(buffers: &'a Buffers, index: Whole, key: &str) -> Result<Self, LevelError> {
        let accessor = item(&buffers.document.accessors, "accessors", index, key)?;
        let owner = format!("accessors[{index}]");
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        if accessor.shape != shape {
            return Err(refuse(format!("{key} needs {shape}, not {:?}", excerpt(&accessor.shape)), &owner, "type"));
        }
        let (component, count) = (Component::from_code(accessor.component_type, &owner)?, accessor.count.0);
        let dense = accessor
            .buffer_view
            .map(|view| Elements::new(buffers, (view, accessor.byte_offset), component, count, &owner));
        let sparse = accessor.sparse.as_ref().map(|sparse| Sparse::new(buffers, sparse, component, count, &owner));
        Ok(Self {
            count,
            component,
            normalized: accessor.normalized,
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
        })
    }

    /// With a decoder's floats as its data. They are normalised as the accessor says.
    #[cfg(feature = "draco")]
    pub fn with_decoded_floats(self, floats: Vec<u8>) -> Self {
        let dense = Elements::packed(floats, Component::F32);
        Self { count: dense.count, dense: Some(dense), sparse: None, ..self }
    }

    pub fn has_data(&self) -> bool {
        self.dense.is_some() || self.sparse.is_some()
    }

    pub fn get(&self, index: usize) -> Option<[f64; N]> {
        (index < self.count).then(|| {
            let replaced = self.sparse.as_ref().and_then(|sparse| sparse.get(index));
            let element = replaced.or_else(|| Some(self.dense.as_ref()?.get(index))).unwrap_or([0.0; N]);
            if self.normalized { element.map(|value| self.component.normalize(value)) } else { element }
        })
    }
}

impl<'a> Accessor<'a, 1> {
    pub fn of_indices(buffers: &'a Buffers, index: Whole, key: &str) -> Result<Self, LevelError> {
        let accessor = Self::new(buffers, index, key)?;
        accessor.component.check_index_type(&format!("accessors[{index}]"))?;
        Ok(Self { normalized: false, ..accessor })
    }

    /// `indices` have 32 bits each.
    #[cfg(feature = "draco")]
    pub fn of_decoded_indices(indices: Vec<u8>) -> Self {
        let (dense, component) = (Elements::packed(indices, Component::U32), Component::U32);
        Self { count: dense.count, component, normalized: false, dense: Some(dense), sparse: None }
    }
}
