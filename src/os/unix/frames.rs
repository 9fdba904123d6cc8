//! Steps from a frame to its caller's on x86-64, by the unwinding tables.
//!
//! A coroutine's first function may have any return address, and anything or nothing above it. The
//! system's unwinder reads the code at such an address, and the stack wherever a table points. Here
//! no code is read, and each page of the stack is tested first.

use super::unwind::Caller;
use crate::os::probe::{SMALLEST_PAGE, may_read_page};
use addr2line::gimli::{
    BaseAddresses, CfaRule, EhFrame, EhFrameOffset, EndianSlice, FrameDescriptionEntry, NativeEndian,
    Operation, Register, RegisterRule, UnwindContext, UnwindContextStorage, UnwindExpression, UnwindSection,
    UnwindTableRow, X86_64,
};

/// The general registers and the return address, by their DWARF numbers.
const REGISTERS: usize = 17;

type Bytes = EndianSlice<'static, NativeEndian>;

/// Far smaller than the default, as this runs on the host's stack.
struct Storage;

impl UnwindContextStorage<usize> for Storage {
    /// A function of Microsoft's convention also saves ten vector registers.
    type Rules = [(Register, RegisterRule<usize>); 20];
    type Stack = [UnwindTableRow<usize, Self>; 3];
}

pub struct Walk {
    registers: [usize; REGISTERS],
    /// The frame is not in a call, so its address is that of the instruction itself.
    is_interrupted: bool,
    /// The last that was tested.
    readable_page: usize,
}

impl Walk {
    /// Starts in the calling function, which must not return during the walk.
    #[inline(always)]
    pub fn from_here() -> Self {
        let mut registers = [0; REGISTERS];
        // SAFETY: this stores the registers that calls preserve, each at its number in the array.
        unsafe {
            std::arch::asm!(
                "mov [rdi + 8 * 3], rbx", "mov [rdi + 8 * 6], rbp", "mov [rdi + 8 * 7], rsp",
                "mov [rdi + 8 * 12], r12", "mov [rdi + 8 * 13], r13",
                "mov [rdi + 8 * 14], r14", "mov [rdi + 8 * 15], r15",
                "lea rax, [rip]", "mov [rdi + 8 * 16], rax",
                in("rdi") registers.as_mut_ptr(), out("rax") _, options(nostack, preserves_flags),
            );
        }
        let readable_page = registers[usize::from(X86_64::RSP.0)] / SMALLEST_PAGE;
        Self { registers, is_interrupted: true, readable_page }
    }

    /// `None` at the end of the stack, and wherever it cannot be followed.
    pub fn next_caller(&mut self) -> Option<Caller> {
        let address = self.register(X86_64::RA)?;
        let instruction = address.checked_sub((!self.is_interrupted).into())?;
        let table = Table::of(instruction)?;
        if !self.is_interrupted && table.is_dummy_return(address) {
            return None;
        }
        self.registers = self.callers_registers(&table, instruction)?;
        self.is_interrupted = table.entry.is_signal_trampoline();
        Some(Caller {
            return_address: self.register(X86_64::RA).filter(|&address| address != 0)?,
            stack_pointer: self.register(X86_64::RSP)?,
            frame_pointer: self.register(X86_64::RBP)?,
        })
    }

    fn callers_registers(&mut self, table: &Table, instruction: usize) -> Option<[usize; REGISTERS]> {
        let mut context = UnwindContext::<usize, Storage>::new_in();
        let Table { section, bases, entry } = table;
        let row = entry.unwind_info_for_address(section, bases, &mut context, instruction as u64).ok()?;
        let frame_end = match *row.cfa() {
            CfaRule::RegisterAndOffset { register, offset } => moved(self.register(register)?, offset),
            CfaRule::Expression(expression) => self.evaluate(table, expression, 0)?,
        };
        let mut registers = self.registers;
        registers[usize::from(X86_64::RSP.0)] = frame_end;
        registers[usize::from(X86_64::RA.0)] = 0;
        for (register, rule) in row.registers() {
            let Some(value) = registers.get_mut(usize::from(register.0)) else { continue };
            *value = match *rule {
                RegisterRule::SameValue => *value,
                RegisterRule::Register(other) => self.register(other)?,
                RegisterRule::Offset(offset) => self.read(moved(frame_end, offset))?,
                RegisterRule::ValOffset(offset) => moved(frame_end, offset),
                RegisterRule::ValExpression(expression) => self.evaluate(table, expression, frame_end)?,
                RegisterRule::Expression(expression) => {
                    let address = self.evaluate(table, expression, frame_end)?;
                    self.read(address)?
                }
                _ => 0,
            };
        }
        Some(registers)
    }

    /// Knows the operations that describe a realigned frame and a signal's.
    fn evaluate(
        &mut self,
        table: &Table,
        expression: UnwindExpression<usize>,
        start: usize,
    ) -> Option<usize> {
        let mut operations = expression.get(&table.section).ok()?.operations(table.entry.cie().encoding());
        let mut value = start;
        while let Some(operation) = operations.next().ok()? {
            value = match operation {
                Operation::RegisterOffset { register, offset, .. } => moved(self.register(register)?, offset),
                Operation::PlusConstant { value: constant } => value.wrapping_add(constant as usize),
                Operation::Deref { size: 8, .. } => self.read(value)?,
                _ => return None,
            };
        }
        Some(value)
    }

    fn register(&self, register: Register) -> Option<usize> {
        self.registers.get(usize::from(register.0)).copied()
    }

    fn read(&mut self, address: usize) -> Option<usize> {
        let page = address / SMALLEST_PAGE;
        if !address.is_multiple_of(size_of::<usize>()) || (page != self.readable_page && !may_read_page(page))
        {
            return None;
        }
        self.readable_page = page;
        // SAFETY: the word is aligned, and its page has just been tested.
        Some(unsafe { *(address as *const usize) })
    }
}

fn moved(address: usize, offset: i64) -> usize {
    address.wrapping_add_signed(offset as isize)
}

/// One function's part of `.eh_frame`.
struct Table {
    section: EhFrame<Bytes>,
    bases: BaseAddresses,
    entry: FrameDescriptionEntry<Bytes>,
}

impl Table {
    /// The system's search also finds the tables that a JIT compiler has registered.
    fn of(instruction: usize) -> Option<Self> {
        unsafe extern "C" {
            fn _Unwind_Find_FDE(instruction: usize, bases: *mut [usize; 3]) -> *const [u32; 2];
        }
        const FIELD: usize = size_of::<u32>();
        // SAFETY: the search accepts any address, and writes three words.
        let found = unsafe { _Unwind_Find_FDE(instruction, &mut [0; 3]) };
        if found.is_null() {
            return None;
        }
        // SAFETY: an entry starts with its length, and the distance from there back to its common part.
        let [length, distance] = unsafe { found.read_unaligned() };
        let offset = usize::try_from(distance.cast_signed()).ok()?.checked_sub(FIELD)?;
        let start = found.addr().checked_sub(offset)?;
        // SAFETY: both parts lie in one section, which stays loaded while its code is on our stack.
        let bytes =
            unsafe { std::slice::from_raw_parts(start as *const u8, offset + FIELD + length as usize) };
        let section = EhFrame::new(bytes, NativeEndian);
        let bases = BaseAddresses::default().set_eh_frame(start as u64);
        let entry = section.fde_from_offset(&bases, EhFrameOffset(offset), EhFrame::cie_from_offset).ok()?;
        Some(Self { section, bases, entry })
    }

    /// A coroutine may "return" to a function's first or second byte. What lies above is then no frame.
    fn is_dummy_return(&self, address: usize) -> bool {
        let is_first_of_next = !self.entry.contains(address as u64) && Self::of(address).is_some();
        let is_second = address as u64 == self.entry.initial_address() + 1;
        (is_first_of_next || is_second) && !self.entry.is_signal_trampoline()
    }
}

#[test]
fn the_callers_are_those_that_the_system_finds() {
    let mut theirs = [0_usize; 64];
    // SAFETY: the length given is the array's.
    let depth = unsafe { libc::backtrace(theirs.as_mut_ptr().cast(), theirs.len() as _) } as usize;
    // The two differ up to this function's own frame.
    assert!(depth > 2 && super::return_addresses().ends_with(&theirs[1..depth]));
}
