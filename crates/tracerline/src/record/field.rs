//! How numbers, text and lists are laid out in a recording. It shares nothing with the wire, which may change.

use std::collections::BTreeMap;

use crate::base::zigzag::{unzigzag, zigzag};

pub(crate) trait Put {
    fn put(&self, out: &mut Vec<u8>);
}

pub(crate) trait Get: Sized {
    /// Takes a value off the front of `input`. `None` if the bytes are not one.
    fn get(input: &mut &[u8]) -> Option<Self>;
}

/// Lays out a struct as the listed fields, in order. Any others come from the expression after `..`.
macro_rules! fields {
    ($name:ident { $($field:tt),* } $(.. $rest:expr)?) => {
        impl $crate::record::field::Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::record::field::Put::put(&self.$field, out);)*
            }
        }

        impl $crate::record::field::Get for $name {
            #[allow(clippy::init_numbered_fields, reason = "one form serves all structs")]
            fn get(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::record::field::Get::get(input)?,)* $(..$rest)? })
            }
        }
    };
}
pub(crate) use fields;

/// Lays out an enum with no data as the listed numbers, and declares it too if it is given as a declaration.
macro_rules! choice {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($variant:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($variant,)* }
        choice!($name { $($variant = $code),* });
    };
    ($name:ident { $($variant:ident = $code:literal),* }) => {
        impl $crate::record::field::Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                out.push(match self { $(Self::$variant => $code,)* });
            }
        }

        impl $crate::record::field::Get for $name {
            fn get(input: &mut &[u8]) -> Option<Self> {
                match input.split_off_first()? { $($code => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use choice;

impl Put for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }
}

impl Get for u64 {
    fn get(input: &mut &[u8]) -> Option<Self> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = *input.split_off_first()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }
}

/// Lays out a type as another that it turns into and back.
macro_rules! through {
    ($($name:ty => $stored:ty, $to:expr, $from:expr;)*) => {$(
        impl Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                let to: fn(Self) -> $stored = $to;
                to(*self).put(out);
            }
        }

        impl Get for $name {
            fn get(input: &mut &[u8]) -> Option<Self> {
                let from: fn($stored) -> Option<Self> = $from;
                from(Get::get(input)?)
            }
        }
    )*};
}

through! {
    u16 => u64, u64::from, |wide| wide.try_into().ok();
    u32 => u64, u64::from, |wide| wide.try_into().ok();
    usize => u64, |count| count as u64, |wide| wide.try_into().ok();
    bool => u64, u64::from, |wide| (wide < 2).then_some(wide == 1);
    i64 => u64, zigzag, |folded| Some(unzigzag(folded));
    i32 => i64, i64::from, |wide| wide.try_into().ok();
    // Round numbers end in zeros, which then cost nothing.
    f64 => u64, |number| number.to_bits().swap_bytes(), |bits| Some(f64::from_bits(bits.swap_bytes()));
}

impl Put for u8 {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }
}

impl Get for u8 {
    fn get(input: &mut &[u8]) -> Option<Self> {
        input.split_off_first().copied()
    }
}

impl<T: Put + ?Sized> Put for &T {
    fn put(&self, out: &mut Vec<u8>) {
        T::put(self, out);
    }
}

impl<T: Put> Put for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }
}

impl<T: Get> Get for Option<T> {
    fn get(input: &mut &[u8]) -> Option<Self> {
        Some(if bool::get(input)? { Some(T::get(input)?) } else { None })
    }
}

impl<T: Put, const N: usize> Put for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|value| value.put(out));
    }
}

impl<T: Get + Copy + Default, const N: usize> Get for [T; N] {
    fn get(input: &mut &[u8]) -> Option<Self> {
        let mut values = [T::default(); N];
        values.iter_mut().try_for_each(|value| T::get(input).map(|read| *value = read))?;
        Some(values)
    }
}

impl<T: Put> Put for [T] {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|value| value.put(out));
    }
}

impl<T: Put> Put for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.as_slice().put(out);
    }
}

impl<T: Get> Get for Vec<T> {
    fn get(input: &mut &[u8]) -> Option<Self> {
        (0..usize::get(input)?).map(|_| T::get(input)).collect()
    }
}

impl Put for str {
    fn put(&self, out: &mut Vec<u8>) {
        self.as_bytes().put(out);
    }
}

impl Put for String {
    fn put(&self, out: &mut Vec<u8>) {
        self.as_str().put(out);
    }
}

impl Get for String {
    fn get(input: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Get::get(input)?).ok()
    }
}

impl<T: Put> Put for BTreeMap<String, T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|pair| pair.put(out));
    }
}

impl<T: Get> Get for BTreeMap<String, T> {
    fn get(input: &mut &[u8]) -> Option<Self> {
        Vec::get(input).map(Self::from_iter)
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Put),*> Put for ($($part,)*) {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$index.put(out);)*
            }
        }

        impl<$($part: Get),*> Get for ($($part,)*) {
            fn get(input: &mut &[u8]) -> Option<Self> {
                Some(($($part::get(input)?,)*))
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
