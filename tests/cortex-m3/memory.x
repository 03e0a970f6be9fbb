/* The sizes of the STM32L100C of "ARMed SPHINCS", at the addresses of QEMU's LM3S6965 board. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = DEFINED(_flash_len) ? _flash_len : 256K
  RAM : ORIGIN = 0x20000000, LENGTH = 16K
}
