//! Moves structs and arrays across the boundary at the caller's sizes, so that any struct can grow at its end.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::{ptr, slice};

use crate::status::{Fallible, TlStatus};

/// Far beyond any struct, so that an unset size is refused before it is trusted.
const LARGEST_SIZE: usize = 4096;
/// A buffer's size at its first use, so that a slightly busier frame does not allocate.
const FIRST_BYTES: usize = 16 * 1024;

/// A struct of the C API.
///
/// # Safety
/// It is `repr(C)` and has no padding. If it is ever read from the caller, every bit pattern is a valid value.
pub(crate) unsafe trait Plain: Copy {
    const NAME: &'static str;
    /// Its size in the first release that had it.
    const LEAST_SIZE: usize;
}

/// Declares a [`Plain`] struct by the last field of its first release. Later fields go after that one, and leave this
/// line as it is.
macro_rules! plain {
    ($name:ident, $last:ident: $type:ty) => {
        // SAFETY: the header is compiled with -Wpadded, and only structs that go out to the caller hold enums.
        unsafe impl $crate::abi::Plain for $name {
            const NAME: &'static str = stringify!($name);
            const LEAST_SIZE: usize = std::mem::offset_of!($name, $last) + size_of::<$type>();
        }
    };
}
pub(crate) use plain;

/// The caller's `sizeof(T)`, checked.
#[derive(Clone, Copy)]
pub(crate) struct Stride<T>(usize, PhantomData<T>);

impl<T: Plain> Stride<T> {
    pub fn new(bytes: usize) -> Fallible<Self> {
        if (T::LEAST_SIZE..=LARGEST_SIZE).contains(&bytes) && bytes.is_multiple_of(align_of::<T>()) {
            return Ok(Self(bytes, PhantomData));
        }
        let (name, own) = (T::NAME, size_of::<T>());
        Err(TlStatus::Size
            .because(format!("the size given for {name} is {bytes}; pass sizeof({name}), which is {own}")))
    }

    /// Fields that the caller's struct lacks keep their value in `base`.
    unsafe fn read_over(self, from: *const u8, mut base: T) -> T {
        // SAFETY: `from` has `self.0` readable bytes, and any bits are a valid `T`.
        unsafe { ptr::copy_nonoverlapping(from, (&raw mut base).cast(), self.0.min(size_of::<T>())) };
        base
    }

    /// A field that this library does not know must be unset, or the caller would be ignored in silence.
    unsafe fn read_known(self, from: *const u8, base: T) -> Fallible<T> {
        // SAFETY: `from` has `self.0` readable bytes.
        unsafe {
            if (size_of::<T>()..self.0).any(|offset| *from.add(offset) != 0) {
                let message = format!("{} sets a field that this library is too old to know", T::NAME);
                return Err(TlStatus::Size.because(message));
            }
            Ok(self.read_over(from, base))
        }
    }

    unsafe fn write(self, to: *mut u8, value: &T) {
        let known = self.0.min(size_of::<T>());
        // SAFETY: `to` has `self.0` writable bytes, and `T` has no padding.
        unsafe {
            ptr::copy_nonoverlapping(ptr::from_ref(value).cast(), to, known);
            to.add(known).write_bytes(0, self.0 - known);
        }
    }
}

fn not_null<T>(pointer: *const T, what: &str) -> Fallible {
    if pointer.is_null() { Err(TlStatus::Null.because(format!("{what} is null"))) } else { Ok(()) }
}

unsafe fn stride_of<T: Plain>(sized: *const T) -> Fallible<Stride<T>> {
    not_null(sized, T::NAME)?;
    // SAFETY: a sized struct starts with its size.
    Stride::new(unsafe { sized.cast::<u32>().read_unaligned() } as usize)
}

/// Reads a struct that starts with its size.
pub(crate) unsafe fn read<T: Plain + Default>(sized: *const T) -> Fallible<T> {
    // SAFETY: it is as long as it says.
    unsafe { stride_of(sized)?.read_known(sized.cast(), T::default()) }
}

/// As [`read`], where null and missing fields stand for those of `defaults`.
pub(crate) unsafe fn read_or<T: Plain>(sized: *const T, defaults: T) -> Fallible<T> {
    // SAFETY: it is as long as it says.
    if sized.is_null() { Ok(defaults) } else { unsafe { stride_of(sized)?.read_known(sized.cast(), defaults) } }
}

/// Fills a struct that starts with its size, and keeps that size.
pub(crate) unsafe fn write<T: Plain>(sized: *mut T, value: T) -> Fallible {
    // SAFETY: it is as long as it says.
    unsafe {
        let stride = stride_of(sized)?;
        stride.write(sized.cast(), &value);
        sized.cast::<u32>().write_unaligned(stride.0 as u32);
    }
    Ok(())
}

pub(crate) unsafe fn read_each<T: Plain + Default>(
    first: *const T,
    count: u32,
    stride: u32,
    mut take: impl FnMut(T) -> Fallible,
) -> Fallible {
    if count == 0 {
        return Ok(());
    }
    not_null(first, T::NAME)?;
    let stride = Stride::<T>::new(stride as usize)?;
    (0..count as usize).try_for_each(|index| {
        // SAFETY: the array has `count` elements of that stride.
        take(unsafe { stride.read_known(first.cast::<u8>().add(index * stride.0), T::default()) }?)
    })
}

/// An array of numbers. An empty one may be null.
pub(crate) unsafe fn numbers<'a, T>(first: *const T, count: usize, what: &str) -> Fallible<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    not_null(first, what)?;
    if count > i32::MAX as usize / size_of::<T>() || !first.is_aligned() {
        return Err(TlStatus::Invalid.because(format!("{what} is misaligned, or its length of {count} is too great")));
    }
    // SAFETY: the array is as long as the caller says, and stays unchanged during the call.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

pub(crate) unsafe fn name<'a>(text: *const c_char) -> Fallible<&'a str> {
    not_null(text, "the name")?;
    // SAFETY: it ends with a zero, and stays unchanged during the call.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| TlStatus::Invalid.because("the name is not UTF-8"))
}

/// A place for a result. It is checked before the work is done, so that a null pointer loses nothing.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn required(place: *mut T, what: &str) -> Fallible<Self> {
        not_null(place, what).map(|()| Self(place))
    }

    pub unsafe fn optional(place: *mut T) -> Self {
        Self(place)
    }

    pub fn set(&self, value: T) {
        if !self.0.is_null() {
            // SAFETY: whoever made this vouched that the place is writable.
            unsafe { self.0.write_unaligned(value) };
        }
    }
}

/// The library's memory for an array that the caller reads, laid out at the caller's stride.
#[derive(Default)]
pub(crate) struct Array(Vec<u64>);

impl Array {
    pub fn fill<T: Plain>(&mut self, stride: Stride<T>, items: impl Iterator<Item = T>) -> (*mut T, usize) {
        let mut count = 0;
        for item in items {
            let words = ((count + 1) * stride.0).div_ceil(size_of::<u64>());
            if self.0.len() < words {
                self.0.resize(words.next_power_of_two().max(FIRST_BYTES / size_of::<u64>()), 0);
            }
            // SAFETY: there is room for this element.
            unsafe { stride.write(self.0.as_mut_ptr().cast::<u8>().add(count * stride.0), &item) };
            count += 1;
        }
        (self.0.as_mut_ptr().cast(), count)
    }

    /// An element as the caller has left it.
    pub fn get<T: Plain + Default>(&self, stride: Stride<T>, index: usize) -> T {
        assert!((index + 1) * stride.0 <= size_of_val(self.0.as_slice()));
        // SAFETY: the element is within the array.
        unsafe { stride.read_over(self.0.as_ptr().cast::<u8>().add(index * stride.0), T::default()) }
    }
}

/// The three arguments through which a call gives an array.
pub(crate) struct ArrayOut<T> {
    stride: Stride<T>,
    first: Out<*const T>,
    count: Out<usize>,
}

impl<T: Plain> ArrayOut<T> {
    pub unsafe fn new(stride: usize, first: *mut *const T, count: *mut usize) -> Fallible<Self> {
        // SAFETY: the caller vouches for both places.
        let (first, count) = unsafe { (Out::required(first, "the array's place")?, Out::required(count, "count")?) };
        Ok(Self { stride: Stride::new(stride)?, first, count })
    }

    pub fn give(self, array: &mut Array, items: impl Iterator<Item = T>) {
        let (first, count) = array.fill(self.stride, items);
        self.first.set(first);
        self.count.set(count);
    }
}

/// Runs of bytes in one buffer, each with a label.
pub(crate) struct Parcels<T> {
    bytes: Vec<u8>,
    ends: Vec<(T, usize)>,
}

impl<T> Default for Parcels<T> {
    fn default() -> Self {
        Self { bytes: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Parcels<T> {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.bytes.reserve(FIRST_BYTES);
        self.ends.reserve(FIRST_BYTES / size_of::<(T, usize)>());
    }

    pub fn push<R>(&mut self, label: T, append: impl FnOnce(&mut Vec<u8>) -> R) -> R {
        let result = append(&mut self.bytes);
        self.ends.push((label, self.bytes.len()));
        result
    }

    pub fn iter(&self) -> impl Iterator<Item = (&T, &[u8])> {
        self.ends.iter().scan(0, |start, (label, end)| Some((label, &self.bytes[std::mem::replace(start, *end)..*end])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct as a later release might have it: `added` came after the first.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Grown {
        size: u32,
        first: u32,
        added: u32,
    }
    plain!(Grown, first: u32);

    #[test]
    fn an_older_caller_gets_defaults_and_is_not_overrun() {
        let mut old = [8_u32, 5, 77];
        // SAFETY: the array is as long as its first word says.
        unsafe {
            let read = read_or(old.as_ptr().cast(), Grown { size: 0, first: 0, added: 9 }).unwrap();
            assert_eq!(read, Grown { size: 8, first: 5, added: 9 });
            write(old.as_mut_ptr().cast(), Grown { size: 12, first: 6, added: 1 }).unwrap();
        }
        assert_eq!(old, [8, 6, 77]);
    }

    #[test]
    fn an_older_caller_gets_arrays_at_its_own_stride() {
        let (mut array, stride) = (Array::default(), Stride::new(8).unwrap());
        let (first, count) = array.fill(stride, (1..=3).map(|n| Grown { size: n, first: 10 * n, added: 99 }));
        // SAFETY: each element is two words.
        assert_eq!(unsafe { slice::from_raw_parts(first.cast::<u32>(), 2 * count) }, [1, 10, 2, 20, 3, 30]);
        assert_eq!(array.get(stride, 1), Grown { size: 2, first: 20, added: 0 });
    }
}
