//! This thread's frames, with where each lies on the stack.

/// A function that is waiting for a call to return.
#[derive(Clone, Copy)]
pub struct Caller {
    pub return_address: usize,
    /// Its registers, as they were before the call.
    pub stack_pointer: usize,
    pub frame_pointer: usize,
}

type Visit<'a> = &'a mut dyn FnMut(Caller) -> bool;

/// Visits this thread's frames, innermost first, while `visit` returns `true`. It must not panic.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub fn unwind(visit: Visit<'_>) {
    let mut walk = super::frames::Walk::from_here();
    // Reading the tables takes kilobytes. The frames stay where they are meanwhile.
    super::with_ample_stack(|| while walk.next_caller().is_some_and(&mut *visit) {});
}

/// The same by the system's unwinder, which trusts every return address.
#[cfg(not(target_arch = "x86_64"))]
pub fn unwind(mut visit: Visit<'_>) {
    use std::ffi::{c_int, c_void};
    type Step = unsafe extern "C" fn(context: *mut c_void, data: *mut c_void) -> c_int;
    unsafe extern "C" {
        fn _Unwind_Backtrace(step: Step, data: *mut c_void) -> c_int;
        fn _Unwind_GetCFA(context: *mut c_void) -> usize;
        #[cfg(not(target_arch = "arm"))]
        fn _Unwind_GetIP(context: *mut c_void) -> usize;
    }
    unsafe extern "C" fn step(context: *mut c_void, visit: *mut c_void) -> c_int {
        const CONTINUE: c_int = 0;
        const STOP: c_int = 4;
        // SAFETY: the unwinder passes its context, and the closure from below.
        let (return_address, stack_pointer, visit) = unsafe {
            let return_address = cfg_select! {
                // ARM's own unwinder lacks the function, so no frame is visited.
                target_arch = "arm" => 0,
                _ => _Unwind_GetIP(context),
            };
            (return_address, _Unwind_GetCFA(context), &mut *visit.cast::<Visit<'_>>())
        };
        let caller = Caller { return_address, stack_pointer, frame_pointer: 0 };
        if return_address != 0 && visit(caller) { CONTINUE } else { STOP }
    }
    // SAFETY: the callback matches its data, which outlives the call.
    unsafe { _Unwind_Backtrace(step, (&raw mut visit).cast()) };
}

/// The calling thread's return addresses, innermost first.
pub fn return_addresses() -> Vec<usize> {
    const MAX_FRAMES: usize = 64;
    let mut addresses = vec![0; MAX_FRAMES];
    let mut depth = 0;
    if cfg!(target_arch = "arm") {
        // SAFETY: the length given is the vector's.
        depth = unsafe { libc::backtrace(addresses.as_mut_ptr().cast(), MAX_FRAMES as _) } as usize;
    } else {
        unwind(&mut |caller| {
            addresses[depth] = caller.return_address;
            depth += 1;
            depth < MAX_FRAMES
        });
    }
    addresses.truncate(depth);
    addresses
}

/// The register that holds the frame pointer in code that has one. 0 on other processors than x86-64.
#[inline(always)]
pub fn frame_pointer() -> usize {
    cfg_select! {
        target_arch = "x86_64" => {
            let value;
            // SAFETY: this only copies a register.
            unsafe { std::arch::asm!("mov {}, rbp", out(reg) value, options(nomem, nostack, preserves_flags)) };
            value
        }
        _ => 0,
    }
}

/// Whether frames are laid out as on x86-64, and nothing objects to a look at their unset words.
pub fn can_inspect_frames() -> bool {
    cfg_select! {
        target_arch = "x86_64" => !is_under_memcheck(),
        _ => false,
    }
}

/// Sends the client request `MAKE_MEM_DEFINED` for no bytes. Valgrind's other tools leave the answer 0.
#[cfg(target_arch = "x86_64")]
fn is_under_memcheck() -> bool {
    let request: [u64; 6] = [0x4D43_0002, 0, 0, 0, 0, 0];
    let mut answer: u64 = 0;
    // SAFETY: on a real processor the rotations add up to none, and the exchange does nothing.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") answer, options(nostack),
        );
    }
    answer != 0
}
