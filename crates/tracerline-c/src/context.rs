//! The context: the owner of every handle, and the one door through which calls pass.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use tracerline::Weapons;

use crate::abi::{self, ArrayOut, Out, Plain};
use crate::part::{Buffers, Part};
use crate::space::{Space, TlSpace};
use crate::status::{Fallible, Fault, TlStatus};

/// A server, resolver, set of checks, client, pool, shooter, clock, recorder or history of one context. It is never 0,
/// and is never given out twice.
pub type TlHandle = u64;

/// The units and axes, the weapon table, and everything that was created with them.
pub struct TlContext {
    /// Borrowed for the length of each call, which is how a callback is kept from changing it.
    shared: RefCell<Shared>,
    /// By rising handle.
    objects: RefCell<Vec<(TlHandle, Rc<Object>)>>,
    next: Cell<TlHandle>,
    message: Message,
}

pub(crate) struct Shared {
    pub space: Space,
    pub weapons: Weapons,
}

struct Object {
    state: RefCell<(Part, Buffers)>,
    message: Message,
    broken: Cell<bool>,
}

/// What a call on a handle works with.
pub(crate) struct Call<'a> {
    pub part: &'a mut Part,
    pub buffers: &'a mut Buffers,
    pub space: &'a Space,
    pub weapons: &'a Weapons,
}

/// Always ends with a zero.
struct Message(RefCell<String>);

impl Message {
    fn new() -> Self {
        Self(RefCell::new("\0".into()))
    }

    fn report(&self, work: impl FnOnce() -> Fallible) -> TlStatus {
        let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(TlStatus::Internal.because(format!("a fault in Tracerline: {}", text.unwrap_or("unknown"))))
        });
        let Err(Fault { status, message }) = result else { return TlStatus::Ok };
        self.0.replace(message.replace('\0', "\\0") + "\0");
        status
    }
}

fn busy() -> Fault {
    TlStatus::Busy.because("this cannot be done from a callback of the call that is using it")
}

impl TlContext {
    fn find(&self, handle: TlHandle) -> Fallible<(usize, Rc<Object>)> {
        let objects = self.objects.borrow();
        match objects.binary_search_by_key(&handle, |&(handle, _)| handle) {
            Ok(index) => Ok((index, Rc::clone(&objects[index].1))),
            Err(_) if handle == 0 => Err(TlStatus::Handle.because("the handle is 0")),
            Err(_) => Err(TlStatus::Handle.because("the handle was destroyed, or belongs to another context")),
        }
    }

    /// Gives a part its handle.
    pub(crate) fn adopt(&self, part: Part) -> TlHandle {
        let handle = self.next.replace(self.next.get() + 1);
        let state = RefCell::new((part, Buffers::default()));
        let object = Object { state, message: Message::new(), broken: Cell::new(false) };
        self.objects.borrow_mut().push((handle, Rc::new(object)));
        handle
    }

    pub(crate) fn shared(&self) -> std::cell::Ref<'_, Shared> {
        self.shared.borrow()
    }

    pub(crate) fn shared_mut(&self) -> Fallible<std::cell::RefMut<'_, Shared>> {
        self.shared.try_borrow_mut().map_err(|_| busy())
    }

    pub(crate) fn each_part(&self, mut work: impl FnMut(&mut Part) -> Fallible) -> Fallible {
        let objects = self.objects.borrow();
        let mut sound = objects.iter().filter(|(_, object)| !object.broken.get());
        sound.try_for_each(|(_, object)| work(&mut object.state.borrow_mut().0))
    }
}

/// Runs a call that needs no handle.
pub(crate) unsafe fn on_context(context: *const TlContext, work: impl FnOnce(&TlContext) -> Fallible) -> TlStatus {
    // SAFETY: a context is null or alive, and is used by one thread at a time.
    unsafe { context.as_ref() }.map_or(TlStatus::Null, |context| context.message.report(|| work(context)))
}

/// Runs a call on a handle, which keeps the message if it fails.
pub(crate) unsafe fn on_handle(
    context: *const TlContext,
    handle: TlHandle,
    work: impl FnOnce(Call<'_>) -> Fallible,
) -> TlStatus {
    // SAFETY: a context is null or alive, and is used by one thread at a time.
    let Some(context) = (unsafe { context.as_ref() }) else { return TlStatus::Null };
    let object = match context.find(handle) {
        Ok((_, object)) if object.broken.get() => return TlStatus::Internal,
        Ok((_, object)) => object,
        Err(fault) => return context.message.report(|| Err(fault)),
    };
    let status = object.message.report(|| {
        let (shared, mut state) = (context.shared(), object.state.try_borrow_mut().map_err(|_| busy())?);
        let (part, buffers) = &mut *state;
        work(Call { part, buffers, space: &shared.space, weapons: &shared.weapons })
    });
    object.broken.set(status == TlStatus::Internal);
    status
}

/// Works on another part from within a call on a handle. The failure is that call's, and so is the message.
pub(crate) unsafe fn on_second_handle<T>(
    context: *const TlContext,
    handle: TlHandle,
    work: impl FnOnce(&mut Part) -> Fallible<T>,
) -> Fallible<T> {
    // SAFETY: the outer call has found the context alive.
    let (_, object) = unsafe { &*context }.find(handle)?;
    if object.broken.get() {
        return Err(TlStatus::Handle.because("the second handle has had a fault, and can only be destroyed"));
    }
    let mut state = object.state.try_borrow_mut().map_err(|_| busy())?;
    catch_unwind(AssertUnwindSafe(|| work(&mut state.0))).unwrap_or_else(|panic| {
        object.broken.set(true);
        resume_unwind(panic)
    })
}

/// Runs a call on a handle that gives an array. A failure leaves the array empty, so that a loop over it is safe.
pub(crate) unsafe fn list<T: Plain>(
    context: *const TlContext,
    handle: TlHandle,
    (stride, first, count): (usize, *mut *const T, *mut usize),
    work: impl FnOnce(Call<'_>, ArrayOut<T>) -> Fallible,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        Out::optional(first).set(std::ptr::null());
        Out::optional(count).set(0);
        on_handle(context, handle, |call| work(call, ArrayOut::new(stride, first, count)?))
    }
}

/// Runs a call on a handle that gives bytes of its own memory. A failure gives none.
pub(crate) unsafe fn give_bytes(
    context: *const TlContext,
    handle: TlHandle,
    (bytes, length): (*mut *const u8, *mut usize),
    work: impl FnOnce(Call<'_>) -> Fallible<&[u8]>,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        Out::optional(bytes).set(std::ptr::null());
        Out::optional(length).set(0);
        on_handle(context, handle, |call| {
            let (bytes, length) = (Out::required(bytes, "the bytes' place")?, Out::required(length, "length")?);
            let given = work(call)?;
            bytes.set(given.as_ptr());
            length.set(given.len());
            Ok(())
        })
    }
}

/// Runs a call that makes a handle.
pub(crate) unsafe fn create(
    context: *const TlContext,
    handle: *mut TlHandle,
    make: impl FnOnce(&Shared) -> Fallible<Part>,
) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        Out::optional(handle).set(0);
        on_context(context, |context| {
            let handle = Out::required(handle, "the handle's place")?;
            handle.set(context.adopt(make(&context.shared())?));
            Ok(())
        })
    }
}

/// The library's version, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn tl_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The version of the packets' format. Machines with different ones cannot share a match.
#[unsafe(no_mangle)]
pub extern "C" fn tl_protocol_version() -> u32 {
    tracerline::PROTOCOL_VERSION.into()
}

/// A context with no weapons, in metres, with +X right, +Y up and -Z forward.
#[unsafe(no_mangle)]
pub extern "C" fn tl_context_create() -> *mut TlContext {
    // Each context counts from its own random number, so that it knows no handle of another.
    let first = catch_unwind(|| RandomState::new().hash_one(()) >> 1).unwrap_or(0) + 1;
    Box::into_raw(Box::new(TlContext {
        shared: RefCell::new(Shared { space: Space::CORE, weapons: Weapons::new() }),
        objects: RefCell::default(),
        next: Cell::new(first),
        message: Message::new(),
    }))
}

/// Destroys a context and all its handles, and sets `*context` to null, so that later calls with it are errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_context_destroy(context: *mut *mut TlContext) -> TlStatus {
    // SAFETY: the header's terms. No call is using a context whose shared part can be borrowed.
    unsafe {
        let Some(context) = context.as_mut() else { return TlStatus::Null };
        let status = on_context(*context, |context| context.shared_mut().map(drop));
        if status == TlStatus::Ok {
            drop(Box::from_raw(std::mem::take(context)));
        }
        status
    }
}

/// Sets the units and axes of every later call, both ways. It must come before the first handle is created.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_set_space(context: *mut TlContext, space: *const TlSpace) -> TlStatus {
    // SAFETY: the header's terms.
    unsafe {
        on_context(context, |context| {
            if !context.objects.borrow().is_empty() {
                return Err(TlStatus::InUse.because("the space cannot change while the context has handles"));
            }
            context.shared_mut()?.space = Space::new(&abi::read(space)?)?;
            Ok(())
        })
    }
}

/// Destroys a handle of any kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_destroy(context: *mut TlContext, handle: TlHandle) -> TlStatus {
    // SAFETY: the header's terms.
    let Some(context) = (unsafe { context.as_ref() }) else { return TlStatus::Null };
    match context.find(handle) {
        Ok((index, object)) => object.message.report(|| {
            drop(object.state.try_borrow_mut().map_err(|_| busy())?);
            context.objects.borrow_mut().remove(index);
            Ok(())
        }),
        Err(fault) => context.message.report(|| Err(fault)),
    }
}

/// Why the last failed call on this handle failed, in UTF-8. For 0 or a stale handle it is the context's own message:
/// that of calls with no handle, or with a bad one. Never null, and valid until the next failure there.
///
/// Lengths in a message are in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_message(context: *const TlContext, handle: TlHandle) -> *const c_char {
    // SAFETY: the header's terms.
    let Some(context) = (unsafe { context.as_ref() }) else { return c"the context is null".as_ptr() };
    let text = |message: &Message| message.0.borrow().as_ptr().cast();
    context.find(handle).map_or_else(|_| text(&context.message), |(_, object)| text(&object.message))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::clock::{tl_clock_create, tl_clock_observe};

    #[test]
    fn a_panic_becomes_a_status_and_breaks_only_its_handle() {
        let (mut context, mut broken, mut sound) = (tl_context_create(), 0, 0);
        // SAFETY: every pointer is to a local.
        unsafe {
            tl_clock_create(context, 0.1, &mut broken);
            tl_clock_create(context, 0.1, &mut sound);
            assert_eq!(on_handle(context, broken, |_| panic!("out of {}", "bounds")), TlStatus::Internal);
            assert_eq!(tl_clock_observe(context, broken, 0.0, 0.0), TlStatus::Internal);
            assert_eq!(CStr::from_ptr(tl_message(context, broken)), c"a fault in Tracerline: out of bounds");
            assert_eq!(tl_clock_observe(context, sound, 0.0, 0.0), TlStatus::Ok);
            assert_eq!(tl_destroy(context, broken), TlStatus::Ok);
            assert_eq!(tl_context_destroy(&mut context), TlStatus::Ok);
        }
    }
}
