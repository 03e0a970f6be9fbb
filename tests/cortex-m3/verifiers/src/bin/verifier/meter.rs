//! Measures a call, in so little code that the image's size is still that of a user's program.
//!
//! Under QEMU's `-icount`, SysTick counts instructions at a rate that a loop of known length reveals.
//! It wraps after more than a billion.

use cortex_m::peripheral::SYST;
use cortex_m_rt::STACK_PAINT_VALUE;
use cortex_m_semihosting::{debug, nr::open, syscall};

const CALIBRATION_INSTRUCTIONS: usize = 20_000_000;

// The linker script's marks.
unsafe extern "C" {
    static __sdata: u32;
    static __edata: u32;
    static __sidata: u32;
    static __sheap: u32;
}

/// Writes the words of the host's `Report` to the file `report`, and stops the emulator.
#[inline(always)]
pub fn report(is_valid: impl FnOnce() -> bool) -> ! {
    // SAFETY: nothing else uses the timer, and the loop changes only its own register and the flags.
    let start = unsafe {
        let timer = &*SYST::PTR;
        timer.rvr.write(0xff_ffff);
        timer.csr.write(0b101);
        core::arch::asm!("2:", "subs {0}, #1", "bne 2b", inout(reg) CALIBRATION_INSTRUCTIONS / 2 => _);
        SYST::get_current() as usize
    };
    let verdict = is_valid();
    let ticks = start - SYST::get_current() as usize;

    let mut deepest = &raw const __sheap;
    // SAFETY: these are aligned words of RAM, which start-up filled, up to the stack's used part.
    while unsafe { deepest.read_volatile() } == STACK_PAINT_VALUE {
        deepest = deepest.wrapping_add(1);
    }
    let words = [
        verdict.into(),
        // Flash starts at address 0, and ends with the first values of the statics.
        &raw const __sidata as usize + (&raw const __edata as usize - &raw const __sdata as usize),
        cortex_m::register::msp::read() as usize - deepest as usize,
        ticks,
        0xff_ffff - start,
        CALIBRATION_INSTRUCTIONS,
    ];
    // SAFETY: the host reads only the name and the words, whose lengths are given.
    unsafe {
        let file = syscall!(OPEN, c"report".as_ptr(), open::W_TRUNC_BINARY, 6);
        syscall!(WRITE, file, words.as_ptr(), size_of_val(&words));
    }
    loop {
        debug::exit(debug::EXIT_SUCCESS);
    }
}
