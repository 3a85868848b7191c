//! Error codes, and the messages that go with them.

use tracerline::Error;

/// What a call came to. After any value but `TL_STATUS_OK`, `tl_message` names the cause.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TlStatus {
    /// It worked.
    Ok = 0,
    /// A pointer is null.
    Null = 1,
    /// The handle is 0, destroyed, of another context, or of a kind that the call does not take.
    Handle = 2,
    /// A struct's size or an array's stride is not one that this library can use.
    Size = 3,
    /// A number is NaN, infinite or outside its limits.
    Invalid = 4,
    /// A time lies before one that was given earlier.
    OutOfOrder = 5,
    /// There is no such weapon or client.
    NotFound = 6,
    /// The id is in use.
    InUse = 7,
    /// The weapons file has a mistake.
    File = 8,
    /// The two sides have not loaded the same weapons.
    WeaponMismatch = 9,
    /// The bytes were written by another version of the protocol.
    Version = 10,
    /// The bytes are not a valid packet, shot or ending.
    Malformed = 11,
    /// Nothing has been heard from the server yet.
    NotConnected = 12,
    /// A bounded queue or table has no room.
    Full = 13,
    /// No flight of the weapon gets there.
    OutOfReach = 14,
    /// The call was made from a callback, on something that the outer call is using.
    Busy = 15,
    /// A fault in the library. The handle can now only be destroyed.
    Internal = 16,
    /// The call needs claims, and the handle's settings did not turn them on.
    ClaimsOff = 17,
    /// The server has just fired the very same shot.
    FiredAlready = 18,
    /// The shot has ended, or was never fired, or has no such pellet.
    NotInFlight = 19,
    /// The flight, or its weapon, does not allow what was asked.
    NotAllowed = 20,
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub status: TlStatus,
    pub message: String,
}

pub(crate) type Fallible<T = ()> = Result<T, Fault>;

impl TlStatus {
    pub(crate) fn because(self, message: impl Into<String>) -> Fault {
        Fault { status: self, message: message.into() }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::OutOfOrder { .. } => TlStatus::OutOfOrder,
            Error::UnknownWeapon(_) | Error::UnknownClient(_) => TlStatus::NotFound,
            Error::IdInUse(_) => TlStatus::InUse,
            Error::InvalidWeapon { .. } => TlStatus::File,
            Error::WeaponMismatch(_) | Error::MissingWeapon(_) => TlStatus::WeaponMismatch,
            Error::Version { .. } => TlStatus::Version,
            Error::Malformed(_) => TlStatus::Malformed,
            Error::NotConnected => TlStatus::NotConnected,
            Error::Full { .. } => TlStatus::Full,
            Error::ClaimsOff => TlStatus::ClaimsOff,
            Error::FiredAlready(_) => TlStatus::FiredAlready,
            Error::NotInFlight(_) => TlStatus::NotInFlight,
            Error::NotAllowed(_) => TlStatus::NotAllowed,
            _ => TlStatus::Invalid,
        };
        status.because(error.to_string())
    }
}
