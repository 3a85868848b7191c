//! Lists with one item for each actor, by rising id.

use crate::base::error::Error;
use crate::base::id::ActorId;

/// Sorts by rising id, and refuses a list that has an id twice.
pub(crate) fn sort_by_id<T>(items: &mut [T], id_of: impl Fn(&T) -> ActorId) -> Result<(), Error> {
    if items.is_sorted_by(|a, b| id_of(a) < id_of(b)) {
        return Ok(());
    }
    items.sort_unstable_by_key(&id_of);
    match items.windows(2).find(|pair| id_of(&pair[0]) == id_of(&pair[1])) {
        Some(twice) => Err(Error::IdInUse(id_of(&twice[0]))),
        None => Ok(()),
    }
}

/// Looks at the index `guess` first, since an actor mostly keeps its place from one list to the next.
#[inline]
pub(crate) fn find_by_id<T>(items: &[T], id: ActorId, guess: usize, id_of: impl Fn(&T) -> ActorId) -> Option<&T> {
    if let Some(item) = items.get(guess)
        && id_of(item) == id
    {
        return Some(item);
    }
    items.binary_search_by_key(&id, &id_of).ok().map(|index| &items[index])
}
