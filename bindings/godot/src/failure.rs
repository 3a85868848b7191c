//! Why a call failed, as the engine reports it.

use godot::global::Error as Code;
use godot::prelude::*;
use tracerline::Error;

pub struct Failure {
    pub code: Code,
    pub message: String,
    is_printed: bool,
}

pub type Fallible<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), is_printed: false }
    }

    /// Keeps it from being printed again.
    pub fn printed(self) -> Self {
        Self { is_printed: true, ..self }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::ERR_INVALID_PARAMETER, message)
    }

    /// Names the node or the file at fault.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Prints it, unless the network can cause it: a peer must not be able to fill the log.
    pub fn print(&self) {
        if !self.is_printed && ![Code::ERR_INVALID_DATA, Code::ERR_UNAVAILABLE].contains(&self.code) {
            godot_error!("Tracerline: {}", self.message);
        }
    }

    pub fn of_packet(error: Error) -> Self {
        Self::new(Code::ERR_INVALID_DATA, error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::UnknownWeapon(_) | Error::UnknownClient(_) => Code::ERR_DOES_NOT_EXIST,
            Error::WeaponMismatch(_) | Error::MissingWeapon(_) => Code::ERR_DOES_NOT_EXIST,
            Error::IdInUse(_) => Code::ERR_ALREADY_IN_USE,
            Error::NotConnected | Error::NotInFlight(_) | Error::Full { .. } => Code::ERR_UNAVAILABLE,
            _ => Code::ERR_INVALID_PARAMETER,
        };
        Self::new(code, error.to_string())
    }
}
