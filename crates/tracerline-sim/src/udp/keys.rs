//! Files that hold a server's key, or players' connect tokens.

use std::fs::OpenOptions;
use std::io::Write;
use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, SystemTime};

use renet_netcode::{ConnectToken, NETCODE_KEY_BYTES, generate_random_bytes};

use super::TIMEOUT;
use crate::SimError;
use crate::error::check_setting;
use crate::files::read_bounded;

pub(super) const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"tracerln");

type Key = [u8; NETCODE_KEY_BYTES];

/// Makes a file with a new secret key, as 64 hexadecimal digits. It never replaces a file.
pub fn write_key(path: &Path) -> Result<(), SimError> {
    let key: Key = generate_random_bytes();
    write_secret(path, (key.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n").as_bytes())
}

/// Makes a file of connect tokens, each for one player with a random id. It never replaces a file.
pub fn write_tokens(key: &Path, server: SocketAddr, players: usize, seconds: u32, path: &Path) -> Result<(), SimError> {
    check_setting("players", players as f64, 1.0, 1024.0)?;
    check_setting("expires", seconds.into(), 1.0, u32::MAX.into())?;
    let (key, timeout, mut bytes) = (read_key(key)?, TIMEOUT.as_secs() as i32, Vec::new());
    for _ in 0..players {
        ConnectToken::generate(
            unix_time(),
            PROTOCOL_ID,
            seconds.into(),
            random_id(),
            timeout,
            vec![server],
            None,
            &key,
        )
        .and_then(|token| Ok(token.write(&mut bytes)?))
        .map_err(|error| SimError::file(path, format!("cannot be made: {error}")))?;
    }
    write_secret(path, &bytes)
}

pub(super) fn read_key(path: &Path) -> Result<Key, SimError> {
    let bytes = read_bounded(path)?;
    let from_digits = || {
        let text = tracerline::text::decode(&bytes).ok()?;
        let digits: Vec<u32> = text.trim().chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let (pairs, []) = digits.as_chunks() else { return None };
        Key::try_from(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect::<Vec<u8>>()).ok()
    };
    match Key::try_from(bytes.as_slice()).ok().or_else(from_digits) {
        Some(key) if key == Key::default() => {
            Err(SimError::file(path, "is all zeros, which is the key of insecure servers"))
        }
        Some(key) => Ok(key),
        None => {
            Err(SimError::file(path, "is not a key of 64 hexadecimal digits or 32 bytes; `tracerline key` makes one"))
        }
    }
}

pub(super) fn read_tokens(path: &Path, players: usize, server: SocketAddr) -> Result<Vec<ConnectToken>, SimError> {
    let bytes = read_bounded(path)?;
    let mut rest = bytes.as_slice();
    let read = |index: usize| {
        if rest.is_empty() {
            return Err(format!("has {index} tokens, but {players} players need one each"));
        }
        let token = ConnectToken::read(&mut rest).map_err(|_| "is not a file from `tracerline token`".to_string())?;
        match token.server_addresses[0] {
            Some(address) if address != server => Err(format!("is for the server at {address}, not {server}")),
            Some(_) if token.expire_timestamp <= unix_time().as_secs() => Err("has expired".into()),
            Some(_) if token.create_timestamp <= token.expire_timestamp => Ok(token),
            _ => Err("has a damaged token".into()),
        }
    };
    (0..players).map(read).collect::<Result<_, _>>().map_err(|cause| SimError::file(path, cause))
}

pub(super) fn random_id() -> u64 {
    u64::from_le_bytes(generate_random_bytes())
}

pub(super) fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn write_secret(path: &Path, bytes: &[u8]) -> Result<(), SimError> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written = options.write(true).create_new(true).open(path).and_then(|mut file| file.write_all(bytes));
    written.map_err(|error| SimError::file(path, format!("cannot be made: {error}")))
}
