#![no_std]
#![no_main]

use core::slice;

use cortex_m::peripheral::SCB;
use sphincs::stream::{Absorb, SlhDsa};

const SET: SlhDsa = SlhDsa::SHA2_128S;

// Where things are in flash. The key is written once, at the factory.
const PUBLIC_KEY: usize = 0x1_0000;
const IMAGE_LEN: usize = 0x1_1000;
const SIGNATURE: usize = 0x1_2000;
const IMAGE: usize = 0x1_4000;
const MAX_IMAGE_LEN: usize = 0x4_0000 - IMAGE;

fn flash(address: usize, len: usize) -> &'static [u8] {
    // SAFETY: every caller stays within flash, and nothing writes to that meanwhile.
    unsafe { slice::from_raw_parts(address as *const u8, len) }
}

fn image_is_signed() -> bool {
    let len = flash(IMAGE_LEN, 4).first_chunk().map_or(0, |len| usize::from_le_bytes(*len));
    let message = |absorb: Absorb| {
        absorb(flash(IMAGE, len.min(MAX_IMAGE_LEN)));
        Ok::<_, ()>(())
    };
    let mut rest = flash(SIGNATURE, const { SET.signature_len() });
    let source = |buffer: &mut [u8]| {
        let next = rest.split_off(..buffer.len().min(rest.len())).ok_or(())?;
        buffer[..next.len()].copy_from_slice(next);
        Ok(next.len())
    };
    SET.verify(flash(PUBLIC_KEY, 32), b"boot", message, source).is_ok()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    if image_is_signed() {
        // SAFETY: the key's owner signs only images that start with their vector table.
        unsafe {
            (*SCB::PTR).vtor.write(IMAGE as u32);
            cortex_m::asm::bootload(IMAGE as *const u32)
        }
    }
    SCB::sys_reset()
}

/// Nothing has this function, so the program links only if it cannot panic.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn the_boot_loader_can_panic() -> !;
    }
    the_boot_loader_can_panic()
}
