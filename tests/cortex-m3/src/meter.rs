//! Measures instructions, RAM and flash, and writes them to the file `report`.
//!
//! Under QEMU's `-icount` the clock moves a fixed amount with each instruction, so SysTick counts
//! instructions, at a rate that a loop of known length reveals.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use cortex_m_rt::{STACK_PAINT_VALUE, exception};
use cortex_m_semihosting::debug;

use crate::File;

const PERIOD: u32 = 1 << 24;
const CALIBRATION_INSTRUCTIONS: u64 = 20_000_000;

static PERIODS: AtomicU32 = AtomicU32::new(0);

#[exception]
fn SysTick() {
    PERIODS.fetch_add(1, Relaxed);
}

fn ticks() -> u64 {
    loop {
        let (periods, left) = (PERIODS.load(Relaxed), SYST::get_current());
        // At zero it is unclear which period is meant.
        if left != 0 && periods == PERIODS.load(Relaxed) {
            return u64::from(periods + 1) * u64::from(PERIOD) - u64::from(left);
        }
    }
}

// The linker script's marks.
unsafe extern "C" {
    static __sdata: u32;
    static __edata: u32;
    static __sidata: u32;
    static __sheap: u32;
    static _stack_start: u32;
}

pub struct Meter {
    report: File,
    calibration_ticks: u64,
    last: u64,
}

impl Meter {
    pub fn start() -> Self {
        let mut timer = cortex_m::Peripherals::take().expect("there is one meter").SYST;
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(PERIOD - 1);
        timer.clear_current();
        timer.enable_interrupt();
        timer.enable_counter();

        let before = ticks();
        // SAFETY: the loop changes only its own register and the flags.
        unsafe {
            core::arch::asm!("2:", "subs {0}, #1", "bne 2b", inout(reg) (CALIBRATION_INSTRUCTIONS / 2) as u32 => _);
        }
        let last = ticks();
        Self { report: File::create(c"report"), calibration_ticks: last - before, last }
    }

    /// Each entry is its value as 8 little-endian bytes, then its name and a line feed.
    fn write(&self, name: &str, value: u64) {
        assert!(
            [&value.to_le_bytes(), name.as_bytes(), b"\n"]
                .iter()
                .all(|part| self.report.write(part).is_ok())
        );
    }

    /// Reports the instructions since the last report, as the mean of `count` operations.
    #[inline(never)]
    pub fn report(&mut self, name: &str, count: u64) {
        self.write(
            name,
            (ticks() - self.last) * CALIBRATION_INSTRUCTIONS / self.calibration_ticks / count,
        );
        self.last = ticks();
    }

    /// Reports the memory used, and stops the emulator.
    #[inline(never)]
    pub fn finish(self) -> ! {
        let (ram_start, ram_end) = (&raw const __sdata as usize, &raw const _stack_start as usize);
        let free = (&raw const __sheap as usize..ram_end).step_by(4);
        // SAFETY: these are aligned words of RAM, which start-up filled.
        let untouched = free
            .take_while(|&at| unsafe { (at as *const u32).read_volatile() } == STACK_PAINT_VALUE);
        self.write("peak_ram_bytes", (ram_end - ram_start - 4 * untouched.count()) as u64);
        // Flash starts at address 0, and ends with the first values of the statics.
        self.write(
            "flash_bytes",
            (&raw const __sidata as usize + (&raw const __edata as usize - ram_start)) as u64,
        );
        crate::exit(debug::EXIT_SUCCESS)
    }
}
