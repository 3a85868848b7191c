//! How structs and enums are laid out in a recording. One list of fields gives both the writer and the reader.

/// Lays out a struct that may gain fields: its length in bytes, and then the listed fields in order.
///
/// To add a field, list it last, with the value that it has in recordings from before it:
///
/// ```text
/// record!(Blast { source, time, at, radius = 0.0 });
/// record!(Blast { source: Source, time, at, owner = source.shot.shooter });
/// ```
///
/// That value must do what the earlier release did, so it need not be today's default. It may use an earlier field, if
/// that is given its type. A field that is not listed fails to compile, unless it is in a list `unstored { … }` after
/// the others; it is then read as its type's default.
macro_rules! record {
    (
        $name:ident { $($field:ident $(: $type:ty)? $(= $default:expr)?),* $(,)? }
        $(unstored { $($unstored:ident),* })?
    ) => {
        impl $crate::record::field::Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $crate::record::field::put_section(out, |out| {
                    $($crate::record::field::Put::put(&self.$field, out);)*
                });
            }
        }

        impl $crate::record::field::Get for $name {
            fn get(input: &mut $crate::record::field::Input<'_>) -> Option<Self> {
                input.record(|fields| {
                    $(let $field $(: $type)? = $crate::record::layout::get_field!(fields $(, $default)?);)*
                    Some(Self { $($field,)* $($($unstored: Default::default(),)*)? })
                })
            }
        }
    };
}
pub(crate) use record;

/// Lays out an enum with data: a case's number, and then a record. A case lists its fields as in [`record!`], or holds
/// a struct that is a record itself. It is read as an [`IfKnown`].
#[cfg_attr(not(feature = "server"), allow(unused_macros, reason = "only the server has events"))]
macro_rules! variants {
    (
        $name:ident {
            $($code:literal => $case:ident { $($field:ident $(: $type:ty)? $(= $default:expr)?),* $(,)? },)*
        }
        holding a record { $($holder_code:literal => $holder:ident,)* }
    ) => {
        impl $crate::record::field::Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$case { $($field),* } => {
                        out.push($code);
                        $crate::record::field::put_section(out, |out| {
                            $($crate::record::field::Put::put($field, out);)*
                        });
                    })*
                    $(Self::$holder(record) => {
                        out.push($holder_code);
                        $crate::record::field::Put::put(record, out);
                    })*
                }
            }
        }

        impl $crate::record::field::Get for $crate::record::layout::IfKnown<$name> {
            fn get(input: &mut $crate::record::field::Input<'_>) -> Option<Self> {
                let known = match input.get::<u8>()? {
                    $($code => input.record(|fields| {
                        $(let $field $(: $type)? = $crate::record::layout::get_field!(fields $(, $default)?);)*
                        Some($name::$case { $($field),* })
                    })?,)*
                    $($holder_code => $name::$holder(input.get()?),)*
                    _ => return input.skip_record().map(|()| Self(None)),
                };
                Some(Self(Some(known)))
            }
        }
    };
}
pub(crate) use variants;

/// A case of an enum, or `None` for one that a later release added.
pub(crate) struct IfKnown<T>(pub Option<T>);

/// Reads a field that every recording has, or one with a default.
macro_rules! get_field {
    ($input:ident) => {
        $input.get()?
    };
    ($input:ident, $default:expr) => {
        $input.get_or($default)?
    };
}
pub(crate) use get_field;

/// Lays out a struct that can never gain a field, such as an id, as just the listed fields.
macro_rules! fixed {
    ($name:ident { $($field:tt),* }) => {
        impl $crate::record::field::Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::record::field::Put::put(&self.$field, out);)*
            }
        }

        impl $crate::record::field::Get for $name {
            #[allow(clippy::init_numbered_fields, reason = "one form serves all structs")]
            fn get(input: &mut $crate::record::field::Input<'_>) -> Option<Self> {
                Some(Self { $($field: input.get()?,)* })
            }
        }
    };
}
pub(crate) use fixed;

/// An enum with no data. Its numbers are the recording's own, so its order and its codes on the wire may change.
pub(crate) trait Choice: Sized {
    fn code(&self) -> u8;
    fn from_code(code: u8) -> Option<Self>;
}

/// Lays out a [`Choice`] as one byte, and declares it too if it is given as a declaration.
macro_rules! choice {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($case:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($case,)* }
        choice!($name { $($case = $code),* });
    };
    ($name:ident { $($case:ident = $code:literal),* $(,)? }) => {
        impl $crate::record::layout::Choice for $name {
            fn code(&self) -> u8 {
                match self { $(Self::$case => $code,)* }
            }

            fn from_code(code: u8) -> Option<Self> {
                match code { $($code => Some(Self::$case),)* _ => None }
            }
        }

        impl $crate::record::field::Put for $name {
            fn put(&self, out: &mut Vec<u8>) {
                out.push($crate::record::layout::Choice::code(self));
            }
        }

        impl $crate::record::field::Get for $name {
            fn get(input: &mut $crate::record::field::Input<'_>) -> Option<Self> {
                $crate::record::layout::Choice::from_code(input.get()?)
            }
        }
    };
}
pub(crate) use choice;

#[cfg(test)]
mod tests {
    use super::IfKnown;
    use crate::record::field::{Format, Get, Input, Put};

    /// The same types in two releases.
    mod earlier {
        #[derive(Debug, PartialEq)]
        pub struct Hit {
            pub shooter: u32,
            pub zone: String,
        }
        record!(Hit { shooter, zone });

        #[derive(Debug, PartialEq)]
        pub enum Event {
            Shot { number: u32 },
            Hit(Hit),
        }
        variants!(Event { 0 => Shot { number }, } holding a record { 1 => Hit, });
    }

    mod later {
        #[derive(Debug, PartialEq)]
        pub struct Hit {
            pub shooter: u32,
            pub zone: String,
            pub claimed: bool,
            pub owner: u32,
        }
        record!(Hit { shooter: u32, zone, claimed = false, owner = shooter + 100 });

        #[derive(Debug, PartialEq)]
        pub enum Event {
            Shot { number: u32, fuse: f64 },
            Burst { number: u32 },
            Hit(Hit),
        }
        variants!(Event { 0 => Shot { number, fuse = 1.5 }, 2 => Burst { number }, } holding a record { 1 => Hit, });
    }

    fn bytes(value: impl Put) -> Vec<u8> {
        let mut bytes = Vec::new();
        value.put(&mut bytes);
        bytes
    }

    fn events<T>(bytes: &[u8], format: Format) -> Option<Vec<Option<T>>>
    where
        IfKnown<T>: Get,
    {
        let mut input = Input::new(bytes, format);
        let events: Vec<IfKnown<T>> = input.get()?;
        assert_eq!(input.bytes_left(), 0);
        Some(events.into_iter().map(|event| event.0).collect())
    }

    #[test]
    fn fields_that_a_recording_lacks_take_their_defaults() {
        let hit = earlier::Hit { shooter: 7, zone: "a".into() };
        let second_format = bytes(vec![earlier::Event::Hit(hit), earlier::Event::Shot { number: 9 }]);
        assert_eq!(second_format, [2, 1, 3, 7, 1, b'a', 0, 1, 9]);
        let first_format = [2, 1, 7, 1, b'a', 0, 9];
        for read in [events(&second_format, Format::Two), events(&first_format, Format::One)] {
            let hit = later::Hit { shooter: 7, zone: "a".into(), claimed: false, owner: 107 };
            assert_eq!(read.unwrap(), [later::Event::Hit(hit), later::Event::Shot { number: 9, fuse: 1.5 }].map(Some));
        }
    }

    #[test]
    fn fields_and_cases_that_a_reader_lacks_are_passed_over() {
        let hit = later::Hit { shooter: 7, zone: "a".into(), claimed: true, owner: 8 };
        let written =
            [later::Event::Hit(hit), later::Event::Burst { number: 3 }, later::Event::Shot { number: 9, fuse: 0.25 }];
        let bytes = bytes(&written[..]);
        let hit = earlier::Hit { shooter: 7, zone: "a".into() };
        let known = [Some(earlier::Event::Hit(hit)), None, Some(earlier::Event::Shot { number: 9 })];
        assert_eq!(events(&bytes, Format::Two).unwrap(), known);
        assert_eq!(events(&bytes, Format::Two).unwrap(), written.map(Some));
    }

    #[test]
    fn a_record_of_any_length_is_read_back() {
        for length in (0..300).chain(16_370..16_390) {
            let hit = earlier::Hit { shooter: 7, zone: ('a'..='z').cycle().take(length).collect() };
            assert_eq!(Input::new(&bytes((1_u8, &hit, 2_u8)), Format::Two).get(), Some((1_u8, hit, 2_u8)));
        }
    }

    #[test]
    fn a_record_that_is_cut_short_is_refused() {
        let lacks_a_first_field = [1, 7, 1, b'a'];
        let ends_inside_an_added_field = [5, 7, 1, b'a', 1, 0x80, 1];
        let is_longer_than_its_entry = [9, 7, 1, b'a'];
        for bytes in [&lacks_a_first_field[..], &ends_inside_an_added_field, &is_longer_than_its_entry] {
            assert_eq!(Input::new(bytes, Format::Two).get::<later::Hit>(), None);
        }
    }
}
